package play

import (
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/game"
	"oledsnake/internal/tui"
)

// keyHelp describes every key binding.
var keyHelp = []tui.Hint{
	{Controls: []tui.Control{tui.ControlDirections}, Description: "steer; hold the current direction to speed up"},
	{Controls: []tui.Control{tui.ControlOK}, Description: "ok"},
	{Controls: []tui.Control{tui.ControlPause}, Description: "pause"},
	{Controls: []tui.Control{tui.ControlBack}, Description: "back to the menu"},
	{Controls: []tui.Control{tui.ControlClick}, Description: "touch the screen, or steer toward the pointer"},
	{Keys: "right click", Description: "pause"},
	{Controls: []tui.Control{tui.ControlSound}, Description: "sound on and off"},
	{Controls: []tui.Control{tui.ControlFaster, tui.ControlSlower}, Description: "speed of the autopilot or a replay"},
}

// getCaption returns the caption that is displayed below the panel.
func (s *Session) getCaption() tui.Caption {
	if !s.isCaptionValid {
		s.caption = s.buildCaption()
		s.isCaptionValid = true
	}
	c := s.caption
	c.Bells = int(s.sound.bellCount.Load())
	if warning := s.store.warning.Load(); warning != nil {
		c.Messages = append(slices.Clip(c.Messages), diag.Sanitize(*warning))
	}
	return c
}

func (s *Session) buildCaption() tui.Caption {
	c := tui.Caption{Status: s.formatStatus(), Hints: s.listHints(), Help: keyHelp}
	c.HasTwoPlayers = s.game.PlayerCount() == 2 && s.game.InRound()
	if s.err != nil {
		c.Messages = []string{diag.Sanitize(s.err.Error())}
	}
	if s.game.Preferences().Sound {
		c.Hints = append(c.Hints, tui.NewHint("mute", tui.ControlSound))
	}
	return c
}

// formatStatus returns the status line: the menu help, or the score and the current target.
func (s *Session) formatStatus() string {
	status := s.game.Status()
	var parts []string
	switch {
	case s.playback != nil:
		return fmt.Sprintf("replay x%d  score %d", s.playbackSpeed, s.playback.Status().Total)
	case s.game.State() == game.Menu:
		return s.game.MenuHelp()
	case status.Mode == game.StartVersus:
		return fmt.Sprintf("rounds won %d-%d, first to %d", status.Wins[0], status.Wins[1], game.WinsPerMatch)
	case status.Mode == game.StartDaily:
		parts = append(parts, "daily "+status.Date, fmt.Sprint("streak ", status.Streak))
	}
	if status.InCampaign() {
		parts = append(parts, fmt.Sprintf("level %d, %s", status.Level, status.LevelName))
		if status.FoodsLeft > 0 {
			parts = append(parts, fmt.Sprintf("%d to eat", status.FoodsLeft))
		}
		parts = append(parts, fmt.Sprint("total ", status.Total))
	} else {
		parts = append(parts, fmt.Sprint("score ", status.Total))
	}
	switch {
	case s.game.Autopilot():
		parts = append(parts, fmt.Sprintf("autopilot x%d", s.playbackSpeed))
	case status.PreviousBest == 0:
	case status.Total > status.PreviousBest:
		parts = append(parts, "new best")
	default:
		parts = append(parts, fmt.Sprint("best ", status.PreviousBest))
	}
	return strings.Join(parts, "  ")
}

func (s *Session) listHints() []tui.Hint {
	chooseHint := tui.NewHint("choose", tui.ControlDirections)
	ok := tui.NewHint("ok", tui.ControlOK)
	pause := tui.NewHint("pause", tui.ControlPause)
	menu := tui.NewHint("menu", tui.ControlBack)
	state := s.game.State()
	switch {
	case s.playback != nil:
		return []tui.Hint{tui.NewHint("speed", tui.ControlFaster, tui.ControlSlower), tui.NewHint("stop", tui.ControlBack)}
	case s.game.IsInSubmenu():
		return []tui.Hint{chooseHint, ok, tui.NewHint("back", tui.ControlBack)}
	case state == game.Menu:
		return []tui.Hint{chooseHint, ok}
	case s.err != nil:
		return []tui.Hint{menu}
	case s.isAutopilotActive():
		return []tui.Hint{tui.NewHint("speed", tui.ControlFaster, tui.ControlSlower), pause, menu}
	case state == game.Playing && s.game.PlayerCount() == 2:
		return []tui.Hint{{Keys: "arrows", Description: "P1"}, tui.NewHint("P2", tui.ControlLetters), pause, menu}
	case state == game.Playing:
		return []tui.Hint{tui.NewHint("steer", tui.ControlDirections), pause, menu}
	case state == game.Paused:
		return []tui.Hint{tui.NewHint("resume", tui.ControlPause), menu}
	case s.game.IsShowingCollision():
		return []tui.Hint{menu}
	case s.game.IsRunActive() && s.game.Status().InCampaign():
		return []tui.Hint{tui.NewHint("next level", tui.ControlOK), menu}
	case s.game.IsRunActive():
		return []tui.Hint{tui.NewHint("next round", tui.ControlOK), menu}
	default:
		return []tui.Hint{tui.NewHint("play again", tui.ControlOK), menu}
	}
}
