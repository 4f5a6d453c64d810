package main

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"oledsnake/internal/app/play"
	"oledsnake/internal/game"
	"oledsnake/internal/game/replay"
	"oledsnake/internal/oled"
	"oledsnake/internal/tui"
)

// runtimeTuningDelay defers tuneRuntime until after the first frame, whose latency it would increase by 20%.
const runtimeTuningDelay = 100 * time.Millisecond

// tuneRuntime configures the Go runtime for a long-running game.
func tuneRuntime() {
	runtime.GOMAXPROCS(1)  // the game is single-threaded, and a second thread adds 25% CPU time
	debug.SetGCPercent(25) // saves 1 MB; the allocation rate is too low for extra collections to matter
}

type playFlags struct {
	*settingFlags
	openTerminal func() (*tui.Terminal, error)

	recordPath string
	campaign   bool
	autopilot  bool
	sound      bool
	resume     bool
	theme      oled.Theme
	opponent   *game.Opponent // nil without --versus
	dailyDate  string         // empty without --daily
}

func newPlayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "play",
		Short: "Play Snake",
		Long: "Play Snake. The menu opens, unless --edition or a mode's flag starts a round\n" +
			"directly. The arrows steer, Space pauses, ? lists the keys and q quits.",
		Example: `  oledsnake play --daily
  oledsnake play --versus hard --walls wrap
  oledsnake play --edition blocks --difficulty hard --foods 3
  oledsnake play --maze garden.maze --record garden.replay`,
		Args: requireArgs(0, 0),
	}
	f := &playFlags{settingFlags: addSettingFlags(cmd)}
	f.openTerminal = addTerminalFlags(cmd, &f.theme)
	cmd.Flags().StringVar(&f.recordPath, "record", "", "Write a replay of the session to `FILE`.")
	cmd.Flags().BoolVar(&f.campaign, "campaign", false, "Play the campaign, from the highest level reached.")
	addChoiceFlag(cmd, "versus", "Play a match of two snakes against `OPPONENT`.", game.OpponentNames, func(i int) {
		f.opponent = new(game.Opponent(i))
	})
	cmd.Flags().Func("daily", "Play the daily game of today, or of `DATE`, written YYYY-MM-DD.", f.setDailyDate)
	cmd.Flags().Lookup("daily").NoOptDefVal = "today"
	cmd.Flags().BoolVar(&f.resume, "resume", false, "Continue the game that you last quit.")
	cmd.Flags().BoolVar(&f.autopilot, "autopilot", false, "Watch the autopilot play.")
	cmd.Flags().BoolVar(&f.sound, "sound", false, "Start with the sound on, or off with --sound=false.")
	addForceFlag(cmd)
	cmd.RunE = func(*cobra.Command, []string) error { return f.run(cmd.Flags().Changed) }
	return cmd
}

func formatToday() string { return time.Now().Format(time.DateOnly) }

func (f *playFlags) setDailyDate(word string) (err error) {
	if word == "today" {
		word = formatToday()
	}
	f.dailyDate, err = replay.ParseDate(word)
	return err
}

// validateModes returns an error if a flag would be ignored in the selected mode.
func (f *playFlags) validateModes(isChanged func(flagName string) bool) error {
	isVersus, isDaily := f.opponent != nil, f.dailyDate != ""
	modeCount := 0
	for _, isSelected := range []bool{f.campaign, isVersus, isDaily, f.resume} {
		if isSelected {
			modeCount++
		}
	}
	switch {
	case modeCount > 1:
		return errors.New("only one of --campaign, --versus, --daily and --resume can be given")
	case f.campaign && len(f.values) > 0:
		return errors.New("--campaign cannot be combined with setting flags, because each level defines its own settings")
	case isDaily && (len(f.values) > 0 || isChanged("seed")):
		return errors.New("--daily cannot be combined with setting flags or --seed, because the date defines them")
	case f.resume && (len(f.values) > 0 || isChanged("seed") || f.autopilot):
		return errors.New("--resume cannot be combined with setting flags, --seed or --autopilot, because the saved game defines them")
	case isVersus && (f.autopilot || f.values[game.Bonus] != 0):
		return errors.New("--versus cannot be combined with --autopilot or --bonus on")
	case isVersus && f.isSet(game.Edition) && f.values[game.Edition] != game.Arcade:
		return errors.New("--versus supports only --edition arcade")
	}
	return nil
}

func (f *playFlags) run(isChanged func(flagName string) bool) error {
	time.AfterFunc(runtimeTuningDelay, tuneRuntime)
	if err := f.validateModes(isChanged); err != nil {
		return err
	}
	if err := f.readMaze(); err != nil {
		return err
	}
	today := formatToday()
	options := play.StoreOptions{Maze: f.identifyMaze(), Date: cmp.Or(f.dailyDate, today), Today: today}
	store := play.OpenStore(options)
	for _, path := range store.Paths() {
		fileGuard.AddInput(path)
	}
	defer func() {
		for _, notice := range store.Notices() {
			printMessage(notice)
		}
	}()
	setup, err := f.buildPlaySetup(store)
	if err != nil {
		return err
	}
	setup.Date = options.Date
	setup.Today = today
	setup.Preferences.Sound = f.sound || store.Choices.Preferences.Sound && !isChanged("sound")
	if f.recordPath == "" {
		return f.runSession(setup, store, io.Discard)
	}
	recording, err := createRecording(f.recordPath)
	if err != nil {
		return err
	}
	defer recording.Abort()
	if err := f.runSession(setup, store, recording); err != nil {
		return err
	}
	return recording.Commit()
}

func (f *playFlags) selectStart() game.Start {
	switch {
	case f.campaign:
		return game.StartCampaign
	case f.opponent != nil:
		return game.StartVersus
	case f.dailyDate != "":
		return game.StartDaily
	case f.resume:
		return game.StartResume
	case f.autopilot, f.isSet(game.Edition):
		return game.StartRound
	}
	return game.StartMenu
}

func (f *playFlags) buildPlaySetup(store *play.Store) (game.Setup, error) {
	start := f.selectStart()
	settings := store.Choices.Settings
	switch {
	case start == game.StartVersus: // like --edition
		f.values[game.Edition] = game.Arcade
		fallthrough
	case f.isSet(game.Edition): // ignore persisted settings, so that the command line is reproducible
		settings = game.Settings{}
	case !store.HasSettings && start != game.StartRound:
		settings[game.Edition] = game.Arcade
	}
	setup, err := f.buildSetup(settings)
	if err != nil {
		return setup, err
	}
	setup.Start = start
	setup.Records = store.Records
	setup.Saved = store.Saved
	setup.Autopilot = f.autopilot
	setup.Opponent = *cmp.Or(f.opponent, new(game.DefaultOpponent))
	// The menu can change the theme, so the terminal must not override it with the flag's value.
	setup.Preferences.Theme = cmp.Or(f.theme, store.Choices.Preferences.Theme)
	f.theme = 0
	switch {
	case f.resume && !setup.Saved.IsUnfinished():
		err = errors.New("there is no saved game to resume; a game is saved on exit during a round")
	case f.autopilot && start == game.StartRound:
		err = f.validateAutopilot(setup)
	}
	return setup, err
}

func (f *playFlags) runSession(setup game.Setup, store *play.Store, recording io.Writer) error {
	terminal, err := f.openTerminal()
	if err != nil {
		return err
	}
	session := play.NewSession(setup, recording, store)
	session.GetToday = formatToday
	defer session.Close() // also runs after a panic
	return terminal.Run(session, tui.TapMode)
}
