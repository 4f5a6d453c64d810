package game

import "oledsnake/internal/oled"

// LatestVersion is the rules version used for interactive play. A change that would alter any recorded game
// requires a new entry in versions.
const LatestVersion = len(versions) - 1

// version holds the parameters that differ between rules versions.
type version struct {
	startDelay        oled.Millis // delay before a round's first step interval starts
	resumeDelay       oled.Millis // delay before a paused step interval continues
	collisionDuration oled.Millis // minimum delay between a collision and the end screen

	editionCount int      // number of leading editions that the menu offers
	mainPage     menuPage // the first page of the menu
	hasTitle     bool     // mainPage is the title screen, and Scores lists the top ten

	reseedsEachRun       bool // if false, a run continues the previous round's generator
	directionResumes     bool // a direction resumes a paused round
	touchSteers          bool // a touch on the board steers toward that position
	promptsForDifficulty bool // starting a round from the menu first opens the edition's difficulty keypad, if any
	hasArrowKeys         bool // the keys of the text edition show arrows instead of names
	showsEveryGoal       bool // every edition shows a level's remaining food count
}

var versions = [...]version{
	1: {
		editionCount: arcadeEdition,
		mainPage: menuPage{
			rows: []row{
				playRow, editionRow, difficultyRow, wallsRow, mazeRow, bonusRow, scoresRow, autopilotRow,
			},
			visibleRowCount: 8,
			rowHeight:       8,
			rowsWidth:       oled.Width,
		},
	},
	2: {
		startDelay:        1000,
		collisionDuration: 500,
		editionCount:      arcadeEdition,
		mainPage: menuPage{
			rows: []row{
				playRow, campaignRow, editionRow, mazeRow, difficultyRow, wallsRow, bonusRow, foodsRow,
				scoresRow, autopilotRow,
			},
			visibleRowCount:    4,
			rowsTop:            6,
			rowHeight:          13,
			rowsWidth:          paneLeft,
			hasTouchableArrows: true,
		},
	},
	3: {
		startDelay:        1000,
		resumeDelay:       750,
		collisionDuration: 500,
		editionCount:      arcadeEdition + 1,
		mainPage: menuPage{
			rows: []row{
				continueRow, playRow, dailyRow, versusRow, campaignRow, settingsRow, scoresRow, autopilotRow,
			},
			visibleRowCount: 4,
			rowsTop:         28,
			rowHeight:       8,
			rowsWidth:       cardLeft,
			scrollWraps:     true,
		},
		hasTitle:             true,
		reseedsEachRun:       true,
		directionResumes:     true,
		touchSteers:          true,
		promptsForDifficulty: true,
		hasArrowKeys:         true,
		showsEveryGoal:       true,
	},
}
