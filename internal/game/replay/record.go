package replay

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/game"
	"oledsnake/internal/oled"
	"oledsnake/internal/timeline"
)

// Recorder runs a game and writes its inputs as a replay. Interactive play always uses a Recorder, so playback is
// identical to the session.
type Recorder struct {
	*timeline.Recorder
	// Game is read-only. Call Advance and Input on the Recorder.
	Game *game.Game

	rounds *roundNamer
}

// NewRecorder starts a game and writes the replay header. Write errors are ignored, so w must retain them, as
// bufio.Writer does.
func NewRecorder(setup game.Setup, w io.Writer) *Recorder {
	if w != io.Discard { // formatting plays the saved run and the ghost, which would delay the first frame
		_, _ = io.WriteString(w, formatHeader(setup)+"\n")
	}
	rounds := &roundNamer{Game: game.New(setup)}
	rounds.recorder = timeline.NewRecorder(rounds, w)
	return &Recorder{Recorder: rounds.recorder, Game: rounds.Game, rounds: rounds}
}

// SetSound sets the game's sound preference and records the change.
func (r *Recorder) SetSound(isOn bool) {
	r.Game.SetSound(isOn)
	line := "sound off"
	if isOn {
		line = "sound on"
	}
	r.WriteLine(r.Game.Now(), line)
}

// SetToday calls Game.SetToday, and records the date if it has changed.
func (r *Recorder) SetToday(today string) (isChanged bool) {
	isChanged = r.Game.SetToday(today, GetPreviousDate(today))
	if isChanged {
		r.WriteLine(r.Game.Now(), "today "+today)
	}
	return isChanged
}

// End writes the final frame lines and the checksum expectation.
func (r *Recorder) End() {
	now := r.Game.Now()
	if r.Game.InRound() {
		r.rounds.writeRoundFrame(now)
	}
	r.WriteLine(now, "frame end")
	r.WriteLine(now, "expect checksum "+formatChecksum(r.Game.Checksum()))
}

// roundNamer wraps a game and writes a frame line at the last millisecond of each round.
type roundNamer struct {
	*game.Game
	recorder   *timeline.Recorder
	roundCount int
}

func (r *roundNamer) Advance(now oled.Millis) {
	for r.InRound() {
		deadline, hasDeadline := r.NextStepTime()
		if !hasDeadline || deadline > now {
			break
		}
		r.Game.Advance(deadline)
		if !r.InRound() {
			r.writeRoundFrame(deadline - 1)
		}
	}
	r.Game.Advance(now)
}

func (r *roundNamer) Input(in device.Input) {
	wasInRound := r.InRound()
	r.Game.Input(in)
	if wasInRound && !r.InRound() {
		r.writeRoundFrame(r.Now()) // precedes the input line, which the recorder writes next
	}
}

func (r *roundNamer) writeRoundFrame(timestamp oled.Millis) {
	r.roundCount++
	if r.roundCount < timeline.MaxFrameCount { // reserve one frame for "end"
		r.recorder.WriteLine(timestamp, fmt.Sprint("frame round-", r.roundCount))
	}
}

func formatHeader(setup game.Setup) string {
	lines := []string{format.VersionLine(setup.Version)}
	for s := range game.NumSettings {
		lines = append(lines, s.Name()+" "+setup.Settings.Value(s))
	}
	if setup.Settings[game.Maze] == game.Custom {
		for _, row := range setup.CustomMaze.Rows() {
			lines = append(lines, `row "`+row+`"`)
		}
	}
	lines = append(lines, fmt.Sprint("seed ", setup.Seed))
	if setup.Start != game.StartRound {
		lines = append(lines, "start "+game.StartNames[setup.Start])
	}
	if setup.Autopilot {
		lines = append(lines, "autopilot on")
	}
	if progress := setup.Records.Campaign; progress != (game.Progress{}) {
		lines = append(lines, fmt.Sprintf("campaign %d %d", max(progress.MaxLevel, 1), progress.BestTotal))
	}
	lines = slices.Concat(lines, formatVersion3Lines(setup), formatBestScores(setup.Records.Best))
	return strings.Join(lines, "\n") + "\n" +
		formatEmbedded(savedCommand, setup.Saved) + formatEmbedded(ghostCommand, setup.Records.Ghost)
}

// formatVersion3Lines returns a line for each of version3Commands whose value is not the default.
func formatVersion3Lines(setup game.Setup) (lines []string) {
	if setup.Opponent != game.Human || setup.Start == game.StartVersus {
		lines = append(lines, "opponent "+game.OpponentNames[setup.Opponent])
	}
	if setup.Date != "" {
		lines = append(lines, "date "+setup.Date)
	}
	if setup.Today != "" && setup.Today != setup.Date {
		lines = append(lines, "today "+setup.Today)
	}
	if theme := setup.Preferences.Theme; theme != 0 {
		lines = append(lines, "theme "+oled.ThemeNames[theme-oled.White])
	}
	if setup.Preferences.Sound {
		lines = append(lines, "sound on")
	}
	if daily := setup.Records.Daily; daily != (game.DailyProgress{}) {
		played := playedNames[0]
		if daily.HasPlayedToday {
			played = playedNames[1]
		}
		lines = append(lines, fmt.Sprintf("daily %d %d %s", daily.Streak, daily.Best, played))
	}
	for _, entry := range setup.Records.Top {
		lines = append(lines, formatEntry(entry))
	}
	return lines
}

func formatEntry(entry game.Entry) string {
	line := fmt.Sprintf("top %s %d", game.StartNames[entry.Mode], entry.Score)
	if entry.Date != "" {
		line += " date=" + entry.Date
	}
	if entry.Level > 0 {
		line += fmt.Sprint(" level=", entry.Level)
	}
	for s := range game.NumSettings {
		if entry.Settings[s] != 0 {
			line += " " + s.Name() + "=" + entry.Settings.Value(s)
		}
	}
	return line
}

func formatBestScores(best game.Scores) (lines []string) {
	for settings, score := range best {
		line := "best"
		for _, s := range bestScoreSettings {
			line += " " + settings.Value(s)
		}
		line += fmt.Sprint(" ", score)
		if settings[game.Foods] != 0 {
			line += " foods=" + settings.Value(game.Foods)
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}
