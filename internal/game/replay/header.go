package replay

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"oledsnake/internal/diag"
	"oledsnake/internal/game"
	"oledsnake/internal/game/maze"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
	"oledsnake/internal/timeline"
)

var format = timeline.Format{Name: "replay", MaxVersion: game.LatestVersion}

// header accumulates a game.Setup from the lines before the first timed command.
type header struct {
	game.Setup
	mazeDefinition maze.Definition // rows of the custom maze
	startPos       diag.Pos
}

func newHeader() header {
	return header{Seed: 1, Records: game.Records{Best: game.Scores{}}}
}

// hasVersion reports whether the version line has been parsed.
func (h *header) hasVersion() bool { return h.Version != 0 }

func listSettingNames() (names []string) {
	for s := range game.NumSettings {
		names = append(names, s.Name())
	}
	return names
}

// version3Commands lists the header commands that format version 3 added.
var version3Commands = []string{"opponent", "date", "today", "theme", "sound", "daily", "top"}

// playedNames is indexed by DailyProgress.HasPlayedToday.
var playedNames = [...]string{"unplayed", "played"}

func listHeaderCommands() []string {
	return slices.Concat(listSettingNames(), []string{"seed", "start", "autopilot", "best", "row", "campaign"}, version3Commands)
}

// parseLine parses a line whose command is in listHeaderCommands.
func (h *header) parseLine(pos diag.Pos, command string, args []script.Word) error {
	var err error
	switch command {
	case "best":
		err = h.parseBestScore(args)
	case "campaign":
		err = h.parseCampaign(args)
	case "daily":
		err = h.parseDaily(args)
	case "top":
		err = h.parseEntry(args)
	default:
		if err := script.CheckUsage(args, command+" VALUE"); err != nil {
			return err
		}
		err = h.parseValue(pos, command, args[0].String())
	}
	if required := h.findRequiredVersion(command); err == nil && required > h.Version {
		return newVersionError(command, required)
	}
	return err
}

func newVersionError(command string, required int) error {
	const message = "this %s line requires format version %d; start the replay with: %s"
	return diag.FatalError(fmt.Sprintf(message, command, required, format.VersionLine(required)))
}

// findRequiredVersion returns the lowest format version that supports the header up to a line of command.
func (h *header) findRequiredVersion(command string) int {
	usesCustomMaze := h.Settings[game.Maze] == game.Custom || !h.mazeDefinition.IsEmpty()
	usesCampaign := h.Start == game.StartCampaign || h.Records.Campaign != game.Progress{}
	switch {
	case slices.Contains(version3Commands, command), h.Settings[game.Edition] == game.Arcade, h.Start > game.StartCampaign:
		return 3
	case usesCustomMaze, usesCampaign, h.Settings[game.Foods] != 0:
		return 2
	}
	return 1
}

// parseValue parses a header line that has a single argument.
func (h *header) parseValue(pos diag.Pos, command, word string) (err error) {
	var i int
	switch command {
	case "seed":
		h.Seed, err = ParseSeed(word)
	case "start":
		i, err = script.ParseChoice(command, word, game.StartNames)
		h.Start = game.Start(i)
		h.startPos = pos
	case "autopilot":
		h.Autopilot, err = parseSwitch(command, word)
	case "opponent":
		i, err = script.ParseChoice(command, word, game.OpponentNames)
		h.Opponent = game.Opponent(i)
	case "date":
		h.Date, err = ParseDate(word)
	case "today":
		h.Today, err = ParseDate(word)
	case "theme":
		i, err = script.ParseChoice(command, word, oled.ThemeNames)
		h.Preferences.Theme = oled.White + oled.Theme(i)
	case "sound":
		h.Preferences.Sound, err = parseSwitch(command, word)
	case "row":
		err = h.mazeDefinition.AddRow(pos, word)
	default:
		setting := game.Setting(slices.Index(listSettingNames(), command))
		if setting == game.Maze {
			h.mazeDefinition.FallbackPos = pos
		}
		err = parseSetting(&h.Settings, setting, word)
	}
	return err
}

// bestScoreSettings lists the positional settings of a best line. An optional foods=N follows the score.
var bestScoreSettings = [...]game.Setting{game.Edition, game.Difficulty, game.Walls, game.Maze, game.Bonus}

func (h *header) parseBestScore(args []script.Word) error {
	var settings game.Settings
	if last := len(args) - 1; last > 0 && strings.EqualFold(args[last].Key, game.Foods.Name()) {
		if err := parseSetting(&settings, game.Foods, args[last].Text); err != nil {
			return err
		}
		args = args[:last]
	}
	if len(args) != len(bestScoreSettings)+1 {
		return errors.New("usage: best EDITION DIFFICULTY WALLS MAZE BONUS SCORE [foods=N]")
	}
	for i, s := range bestScoreSettings {
		if err := parseSetting(&settings, s, args[i].String()); err != nil {
			return err
		}
	}
	score, err := parseScore(args[len(bestScoreSettings)].String())
	h.Records.Best[settings] = score
	return err
}

func (h *header) parseCampaign(args []script.Word) error {
	if err := script.CheckUsage(args, "campaign FURTHEST-LEVEL BEST-TOTAL"); err != nil {
		return err
	}
	level, err := parseLevel(args[0].String())
	if err != nil {
		return err
	}
	total, err := parseScore(args[1].String())
	h.Records.Campaign = game.Progress{MaxLevel: level, BestTotal: total}
	return err
}

func (h *header) parseDaily(args []script.Word) error {
	if err := script.CheckUsage(args, "daily STREAK BEST played|unplayed"); err != nil {
		return err
	}
	streak, streakErr := script.ParseInt("the streak", args[0].String(), 0, game.MaxStreak)
	best, bestErr := parseScore(args[1].String())
	played, playedErr := script.ParseChoice("daily status", args[2].String(), playedNames[:])
	h.Records.Daily = game.DailyProgress{Streak: int(streak), Best: best, HasPlayedToday: played == 1}
	return cmp.Or(streakErr, bestErr, playedErr)
}

// entryModes lists the modes that have score lists, and entryModeNames their names.
var (
	entryModes     = []game.Start{game.StartRound, game.StartCampaign, game.StartDaily}
	entryModeNames = []string{"round", "campaign", "daily"}
)

func (h *header) parseEntry(args []script.Word) error {
	if len(args) < 2 {
		return errors.New("usage: top round|campaign|daily SCORE [date=DATE] [level=N] [SETTING=VALUE ...]")
	}
	if maxCount := game.TopCount * len(game.ListNames); len(h.Records.Top) == maxCount {
		return diag.FatalError(fmt.Sprintf("more top lines than the limit of %d", maxCount))
	}
	mode, modeErr := script.ParseChoice("mode", args[0].String(), entryModeNames)
	score, scoreErr := parseScore(args[1].String())
	entry := game.Entry{Mode: entryModes[mode], Score: score}
	err := cmp.Or(modeErr, scoreErr)
	for _, option := range args[2:] {
		err = cmp.Or(err, parseEntryOption(&entry, option))
	}
	h.Records.Top = append(h.Records.Top, entry)
	return err
}

func parseEntryOption(entry *game.Entry, option script.Word) error {
	names := append(listSettingNames(), "date", "level")
	i, err := script.ParseChoice("option", cmp.Or(option.Key, option.Text), names)
	switch {
	case err != nil:
	case names[i] == "date":
		entry.Date, err = ParseDate(option.Text)
	case names[i] == "level":
		entry.Level, err = parseLevel(option.Text)
	default:
		err = parseSetting(&entry.Settings, game.Setting(i), option.Text)
	}
	return err
}

// buildSetup validates the complete header and returns its setup.
func (h *header) buildSetup() (setup game.Setup, err error) {
	setup = h.Setup
	switch {
	case h.Start == game.StartDaily && h.Date == "":
		err = h.startPos.Errorf("start daily requires a date; add a line such as: date 2027-01-31")
	case h.Settings[game.Maze] == game.Custom:
		setup.CustomMaze, err = h.mazeDefinition.Build(h.Settings)
	case !h.mazeDefinition.IsEmpty():
		err = h.mazeDefinition.RowPos(0).Errorf("row lines are unused unless the custom maze is selected; add the line: maze own")
	}
	return setup, err
}

// ParseDate validates a date of the form YYYY-MM-DD.
func ParseDate(word string) (string, error) {
	if _, err := time.Parse(time.DateOnly, word); err != nil {
		return "", fmt.Errorf("invalid date %s; expected YYYY-MM-DD, such as 2027-01-31", diag.Quote(word))
	}
	return word, nil
}

// GetPreviousDate returns the day before date. Both have the form YYYY-MM-DD.
func GetPreviousDate(date string) string {
	parsed, _ := time.Parse(time.DateOnly, date)
	return parsed.AddDate(0, 0, -1).Format(time.DateOnly)
}

func parseLevel(word string) (int, error) {
	level, err := script.ParseInt("the level", word, 1, int64(game.NumLevels))
	return int(level), err
}

func parseSwitch(name, word string) (isOn bool, err error) {
	i, err := script.ParseChoice(name, word, []string{"off", "on"})
	return i == 1, err
}

func parseSetting(settings *game.Settings, s game.Setting, word string) error {
	i, err := script.ParseChoice(s.Name(), word, s.Values())
	settings[s] = uint8(i)
	return err
}

// ParseSeed parses a decimal seed.
func ParseSeed(word string) (uint64, error) {
	seed, err := strconv.ParseUint(word, 10, 64)
	if err != nil {
		const maxSeed uint64 = math.MaxUint64
		return 0, fmt.Errorf("invalid seed %s; expected an integer from 0 to %d", diag.Quote(word), maxSeed)
	}
	return seed, nil
}
