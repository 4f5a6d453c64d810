// Package replay records a game's inputs in the .replay format and plays them back.
package replay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"oledsnake/internal/device"
	"oledsnake/internal/diag"
	"oledsnake/internal/game"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
	"oledsnake/internal/timeline"
)

type player struct {
	*script.Scanner
	log      *diag.Log
	timeline *timeline.Timeline

	header   header
	embedded map[string]*recordingParser // indexed by the commands of embeddedCommands
	game     *game.Game                  // nil until the header ends
}

// gameCommands lists the timed commands that are not in timeline.Commands.
var gameCommands = []string{"expect", "press", "touch"}

// Snapshots plays the replay in r. Each snapshot is valid until the next one is yielded.
func Snapshots(ctx context.Context, file string, r io.Reader, sampling timeline.Sampling, log *diag.Log) iter.Seq[*oled.Snapshot] {
	return func(yield func(*oled.Snapshot) bool) {
		p := &player{
			Scanner:  script.NewScanner(file, r, log),
			log:      log,
			timeline: timeline.New(ctx, sampling, log, yield),
			header:   newHeader(),
			embedded: map[string]*recordingParser{},
		}
		for !p.timeline.IsStopped() && p.Scan() {
			if err := p.executeLine(); err != nil {
				p.Fail(err)
			}
		}
		if !p.header.hasVersion() {
			if p.timeline.IsPlaying() {
				log.Add(diag.Pos{File: file, Line: 1}.Wrap(format.MissingVersionError()))
			}
			return
		}
		p.startGame()
		p.timeline.End()
	}
}

func (p *player) executeLine() error {
	words, err := script.Split(p.Bytes())
	if len(words) == 0 {
		return err
	}
	command := strings.ToLower(words[0].String())
	args := words[1:]
	isEmbedded := slices.Contains(embeddedCommands, command)
	switch {
	case !p.header.hasVersion():
		p.header.Version, err = format.ParseVersion(command, args)
		return err
	case slices.Contains(timeline.Commands, command), slices.Contains(gameCommands, command):
		p.startGame()
		return p.executeTimedCommand(command, args)
	case !isEmbedded && !slices.Contains(listHeaderCommands(), command):
		commands := slices.Concat(gameCommands, timeline.Commands, listHeaderCommands(), embeddedCommands)
		return diag.NewUnknownError("command", command, commands)
	case (command == "sound" || command == "today") && p.hasStarted():
		return p.executeHeaderChange(command, args)
	case p.hasStarted():
		const hint = "move it above the first wait, press, touch, frame or expect"
		return fmt.Errorf("%s is a header command; %s", command, hint)
	case isEmbedded:
		return p.parseEmbeddedLine(command, args)
	case command == "row" && !bytes.ContainsRune(p.Bytes(), '"'):
		return errors.New(`usage: row "CELLS", in quotes, because an unquoted # starts a comment`)
	default:
		return p.header.parseLine(p.Pos, command, args)
	}
}

// parseEmbeddedLine parses args as a line of the recording that command names.
func (p *player) parseEmbeddedLine(command string, args []script.Word) error {
	if p.header.Version < 3 {
		return newVersionError(command, 3)
	}
	if p.embedded[command] == nil {
		p.embedded[command] = &recordingParser{header: newHeader()}
	}
	return p.embedded[command].parseLine(p.Pos, args)
}

// executeHeaderChange executes a sound or today line that follows the header.
func (p *player) executeHeaderChange(command string, args []script.Word) error {
	if err := p.header.parseLine(p.Pos, command, args); err != nil {
		return err
	}
	if command == "sound" {
		p.game.SetSound(p.header.Preferences.Sound)
	} else {
		p.game.SetToday(p.header.Today, GetPreviousDate(p.header.Today))
	}
	p.timeline.YieldFrame()
	return nil
}

// buildSetup validates the header and its embedded recordings.
func (p *player) buildSetup() (game.Setup, error) {
	setup, err := p.header.buildSetup()
	if err != nil {
		return setup, err
	}
	if setup.Saved, err = p.embedded[savedCommand].buildRecording(); err != nil {
		return setup, err
	}
	if setup.Start == game.StartResume && setup.Saved == nil {
		return setup, p.header.startPos.Errorf("start resume requires the saved lines of a run")
	}
	setup.Records.Ghost, err = p.embedded[ghostCommand].buildRecording()
	return setup, err
}

func (p *player) hasStarted() bool { return p.game != nil }

// startGame finalises the header and creates the game. Later calls do nothing.
func (p *player) startGame() {
	if p.hasStarted() {
		return
	}
	setup, err := p.buildSetup()
	if err != nil && !p.log.HasError() { // a rejected row would cause a second error for the row count
		p.Fail(err)
	}
	if p.log.HasError() { // a default game allows validation of the remaining lines
		setup = game.Setup{Version: game.LatestVersion}
	}
	p.game = game.New(setup)
	p.timeline.Screen = p.game
	p.timeline.YieldFrame()
}

func (p *player) executeTimedCommand(command string, args []script.Word) error {
	switch command {
	case "press":
		return p.executeInput(device.Press, args)
	case "touch":
		return p.executeInput(device.Touch, args)
	case "expect":
		return p.checkExpectation(args)
	default:
		return p.timeline.Run(p.Pos, command, args)
	}
}

func (p *player) executeInput(action device.Action, args []script.Word) error {
	in, err := p.header.parseInput(action, args)
	if err != nil {
		return err
	}
	p.game.Input(in)
	p.timeline.YieldFrame()
	return nil
}

func (p *player) checkExpectation(args []script.Word) error {
	subject, expected, err := parseExpectation(args)
	if err != nil {
		return err
	}
	actual := subject.actual(p.game)
	if actual != expected && p.timeline.IsPlaying() {
		p.log.Add(p.Reportf(diag.SeverityFailure, "expected %[1]s %[2]s, but the actual %[1]s is %[3]s", subject.name, expected, actual))
	}
	return nil
}
