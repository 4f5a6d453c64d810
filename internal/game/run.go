package game

import (
	"math/rand/v2"

	"oledsnake/internal/device"
	"oledsnake/internal/engine"
	"oledsnake/internal/game/opponent"
	"oledsnake/internal/oled"
)

// run is the state of one scored game: a single round, a versus match, or consecutive campaign levels.
type run struct {
	// setup and inputs reproduce the run. The input times are relative to startTime, and exclude pauses.
	setup     Setup
	inputs    []TimedInput
	startTime oled.Millis
	isActive  bool // the run has started and has not ended

	arena        arena
	previousBest int   // the record when the run started
	entry        Entry // the result, once the run has ended with a score
	stage        campaignStage
	wins         [2]int             // rounds won by each player in a versus match
	computer     *opponent.Opponent // nil unless the computer steers the second snake

	// The state of the current or last round.
	round             *engine.Round
	snakes            []animatedSnake // indexed by player
	combo             combo
	awaitingDirection bool // the snake does not move until the first direction input
	isInGracePeriod   bool // a fatal step has been postponed
	stepCount         uint
	foodAge           uint          // steps since a food was eaten
	lastDirection     device.Button // the last direction pressed

	intervalStart oled.Millis // start of the current step interval
	nextStepTime  oled.Millis // end of the current step interval
	delayEnd      oled.Millis // end of the start or resume delay, which intervalStart and nextStepTime include
	lastInputTime oled.Millis
	endScreenTime oled.Millis // start time of the latest end screen; may be in the future
}

// shiftTimes adds delta to every timestamp of the run.
func (r *run) shiftTimes(delta oled.Millis) {
	for _, t := range [...]*oled.Millis{
		&r.startTime, &r.intervalStart, &r.nextStepTime, &r.delayEnd, &r.lastInputTime, &r.endScreenTime,
	} {
		*t += delta
	}
}

// mode returns the game mode, which is StartRound, StartCampaign, StartVersus or StartDaily.
func (r *run) mode() Start { return r.setup.Start }

// startSelectedRun starts a run in mode with the menu's selections.
func (g *Game) startSelectedRun(mode Start, usesAutopilot bool) {
	setup := Setup{Version: g.versionNumber, Start: mode, Settings: g.settings, Autopilot: usesAutopilot}
	switch mode {
	case StartCampaign, StartDaily: // the level or the date defines the settings
		setup.Settings = Settings{}
	case StartVersus:
		setup.Settings = adaptToVersus(g.settings)
		setup.Opponent = g.opponent
	default:
	}
	if mode == StartCampaign {
		setup.Records.Campaign.MaxLevel = g.menu.levelIndex + 1
	}
	if setup.Settings[Maze] == Custom {
		setup.CustomMaze = g.customMaze
	}
	g.startRun(setup)
}

// startRun starts the run that setup describes. It assigns the seed, the date and the previous best score.
func (g *Game) startRun(setup Setup) {
	g.endRun()
	setup.Seed = g.nextSeed
	rng := engine.NewGenerator(setup.Seed)
	seeds := rng
	g.nextSeed = seeds.Uint64() >> 32
	if g.round != nil && !g.version.reseedsEachRun {
		rng = g.round.Generator()
	}

	g.run = run{setup: setup, startTime: g.now, isActive: true}
	records := &g.setup.Records
	switch setup.Start {
	case StartCampaign:
		g.stage.level = records.Campaign.MaxLevel - 1
		g.previousBest = g.records.Campaign.BestTotal
		records.Campaign.BestTotal = g.previousBest
		g.arena = g.level().buildArena()
	case StartDaily:
		g.setup.Date = g.date
		g.setup.Today = g.today
		g.countDailyPlay()
		records.Daily = g.records.Daily
		g.previousBest = records.Daily.Best
		g.arena, g.setup.Settings = buildDailyArena(g.date)
		rng = engine.NewGenerator(hashDate(g.date))
	case StartVersus:
		g.arena = buildVersusArena(setup.Settings, setup.CustomMaze)
	default:
		g.previousBest = g.records.Best[setup.Settings]
		records.Best = Scores{setup.Settings: g.previousBest}
		g.arena = buildArena(setup.Settings, setup.CustomMaze)
	}
	g.startRound(rng)
	g.startGhost()
}

// startNextRound starts the round that follows an end screen.
func (g *Game) startNextRound() {
	switch {
	case g.mode() == StartCampaign:
		g.continueCampaign()
	case g.isActive:
		g.startRound(g.round.Generator())
	default:
		g.startRun(g.setup)
	}
}

func (g *Game) startRound(rng rand.PCG) {
	g.round = engine.NewRound(g.arena.buildRules(), rng)
	g.snakes = []animatedSnake{newAnimatedSnake(&g.round.Snake)}
	g.combo = combo{}
	g.state = Playing
	g.awaitingDirection = g.arena.edition.waitsForFirstInput
	g.stepCount = 0
	g.foodAge = 0
	g.lastDirection = noButton
	g.delayEnd = g.now + g.version.startDelay
	if g.mode() == StartVersus {
		g.startVersusRound()
	}
	g.scheduleStep(g.delayEnd)
}

// endRun ends the active run, if there is one, and enters its score in the records.
func (g *Game) endRun() {
	if !g.isActive {
		return
	}
	g.isActive = false
	g.updateRecords()
	if entry, isScored := g.buildEntry(); isScored {
		g.addEntry(entry)
	}
}
