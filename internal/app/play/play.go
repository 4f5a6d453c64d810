// Package play implements an interactive game session, with autopilot, recording, score storage and sound.
package play

import (
	"io"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/device"
	"oledsnake/internal/game"
	"oledsnake/internal/game/replay"
	"oledsnake/internal/oled"
	"oledsnake/internal/tui"
)

const maxPlaybackSpeed = 4096

// Session is an interactive game session.
type Session struct {
	// GetToday returns the current date as YYYY-MM-DD. If it is nil, the date never changes.
	GetToday func() string

	recorder  *replay.Recorder // receives every Advance and Input call
	game      *game.Game       // read-only
	autopilot autoplayer
	store     *Store
	sound     soundPlayer

	now            oled.Millis // wall time
	playbackSpeed  oled.Millis // ratio of game time to wall time while the autopilot or a replay is playing
	state          game.State  // game state after the last input or step
	snapshot       oled.Snapshot
	caption        tui.Caption // without the fields that other goroutines change
	isCaptionValid bool

	// playback is the replay that covers the Scores page, or nil. It is not part of the session's recording.
	playback           *game.Playback
	hadSavedRun        bool // the game started with a saved run
	hasResumedRunEnded bool

	err error // the error that stopped the autopilot or prevented a replay; cleared by the next input
}

// NewSession starts a game that is recorded to w and saves its scores in store.
func NewSession(setup game.Setup, w io.Writer, store *Store) *Session {
	recorder := replay.NewRecorder(setup, w)
	store.sessionChoices = Choices{setup.Settings, setup.Preferences}
	s := &Session{
		recorder:      recorder,
		game:          recorder.Game,
		autopilot:     autoplayer{game: recorder.Game, device: recorder},
		store:         store,
		sound:         soundPlayer{wake: store.wake},
		playbackSpeed: 1,
		state:         recorder.Game.State(),
	}
	s.hadSavedRun = s.game.HasSavedRun() || setup.Start == game.StartResume
	return s
}

// Close ends the recording, and saves the scores and any unfinished run.
func (s *Session) Close() {
	s.recorder.End()
	s.saveRecordsAndChoices()
	run := s.game.SaveRun()
	if status := s.game.Status(); s.game.HasSavedRun() && status.Total == 0 && status.Wins == [2]int{} {
		run = nil // a run without progress must not replace the saved run
	}
	s.store.saveRun(run, s.hasResumed())
	s.sound.stop()
	s.store.flush()
}

// hasResumed reports whether the saved run has been resumed in this session.
func (s *Session) hasResumed() bool { return s.hadSavedRun && !s.game.HasSavedRun() }

func (s *Session) isAutopilotActive() bool {
	return s.game.Autopilot() && s.game.State() == game.Playing
}

// Advance advances the session to wall time now.
func (s *Session) Advance(now oled.Millis) {
	elapsed := now - s.now
	s.now = now
	if stepTime, isMoving := s.game.NextStepTime(); !isMoving || s.game.Now()+elapsed*s.playbackSpeed >= stepTime {
		s.isCaptionValid = false // it is constant during the frames of a step
	}
	if s.isAutopilotActive() {
		s.runAutopilot(s.game.Now() + elapsed*s.playbackSpeed)
	} else {
		s.recorder.Advance(s.game.Now() + elapsed)
	}
	if s.playback != nil {
		s.advancePlayback(elapsed)
	}
	if cue := s.getVisibleGame().ConsumeCue(); cue != game.KeyCue { // automatic inputs play no key sound
		s.playCue(cue)
	}
	s.saveChanges()
}

func (s *Session) advancePlayback(elapsed oled.Millis) {
	s.playback.Advance(s.playback.Now() + elapsed*s.playbackSpeed)
	if _, isPlaying := s.playback.NextDeadline(); !isPlaying {
		s.playback = nil
	}
}

func (s *Session) getVisibleGame() *game.Game {
	if s.playback != nil {
		return s.playback.Game
	}
	return s.game
}

func (s *Session) playCue(cue game.Cue) {
	if s.game.Preferences().Sound {
		s.sound.playCue(cue)
	}
}

// runAutopilot runs the autopilot until endTime. On a solver error it stores the error and pauses the game.
func (s *Session) runAutopilot(endTime oled.Millis) {
	s.err = s.autopilot.playUntil(endTime)
	if s.err != nil {
		s.isCaptionValid = false
		s.recorder.Input(device.Input{Button: device.Pause})
	}
}

// NextDeadline returns the wall time of the next frame change that requires no input.
func (s *Session) NextDeadline() (oled.Millis, bool) {
	deadline, hasDeadline := s.game.NextDeadline()
	if s.playback != nil {
		deadline, hasDeadline = s.playback.NextDeadline()
	}
	wait := deadline - s.getVisibleGame().Now()
	if s.isAutopilotActive() || s.playback != nil {
		wait = max((wait+s.playbackSpeed-1)/s.playbackSpeed, prefetch.MinFrameInterval)
	} else if stepTime, isMoving := s.game.NextStepTime(); isMoving {
		// The frame rate limit skips animation frames, but never delays a step.
		wait = min(max(wait, prefetch.MinFrameInterval), stepTime-s.game.Now())
	}
	return s.now + wait, hasDeadline
}

// WakeChannel returns a channel that is signalled when a save fails, or the sound player requests a terminal bell.
func (s *Session) WakeChannel() <-chan struct{} { return s.store.wake }

// HandleInput handles a button press or a touch. Any input stops a replay. Directions do not steer the autopilot.
func (s *Session) HandleInput(in device.Input) {
	s.isCaptionValid = false
	if s.playback != nil {
		s.playback = nil
		return
	}
	if s.game.Autopilot() && s.game.InRound() && s.game.ResolveButton(in).IsDirection() {
		return
	}
	s.err = nil
	s.updateDate()
	s.recorder.Input(in)
	s.playCue(s.game.ConsumeCue())
	if entry := s.game.ConsumeWatchRequest(); entry != nil {
		s.watchReplay(entry)
	}
	s.saveChanges()
}

// updateDate applies a change of date between runs. Only an input can start a run, so no timer is required.
func (s *Session) updateDate() {
	if s.GetToday == nil {
		return
	}
	if today := s.GetToday(); s.recorder.SetToday(today) {
		s.store.options.Today = today
	}
}

func (s *Session) watchReplay(entry *game.Entry) {
	recording := entry.Recording
	if recording == nil {
		recording, s.err = s.store.loadReplay(entry.ReplayID)
	}
	if s.err == nil {
		s.playback = game.NewPlayback(recording)
		s.playbackSpeed = 1
	}
}

// HandleCommand handles a control that is not a device button.
func (s *Session) HandleCommand(control tui.Control) {
	s.isCaptionValid = false
	hasPlaybackSpeed := s.game.Autopilot() || s.playback != nil
	switch {
	case control == tui.ControlSound:
		s.recorder.SetSound(!s.game.Preferences().Sound)
		s.playCue(game.KeyCue)
	case control == tui.ControlFaster && hasPlaybackSpeed:
		s.playbackSpeed = min(s.playbackSpeed*2, maxPlaybackSpeed)
	case control == tui.ControlSlower && hasPlaybackSpeed:
		s.playbackSpeed = max(s.playbackSpeed/2, 1)
	}
}

// HandleHidden pauses the round if one is running.
func (s *Session) HandleHidden() {
	if s.game.State() == game.Playing {
		s.HandleInput(device.Input{Button: device.Pause})
	}
}

// saveChanges saves the result of a run that has just ended, and the records at each change of state.
func (s *Session) saveChanges() {
	if entry := s.game.ConsumeEntry(); entry != nil {
		s.store.saveEntry(*entry)
	}
	if state := s.game.State(); state != s.state {
		s.state = state
		s.saveRecordsAndChoices()
	}
	if s.hasResumed() && !s.hasResumedRunEnded && !s.game.IsRunActive() {
		s.hasResumedRunEnded = true
		s.store.saveRun(nil, true)
	}
}

func (s *Session) saveRecordsAndChoices() {
	s.store.saveRecords(s.game.Records())
	s.store.saveChoices(Choices{s.game.Settings(), s.game.Preferences()})
}

// Render returns the current snapshot and caption.
func (s *Session) Render() (*oled.Snapshot, tui.Caption) {
	s.getVisibleGame().Draw(&s.snapshot)
	s.snapshot.Theme = s.game.Preferences().Theme
	return &s.snapshot, s.getCaption()
}
