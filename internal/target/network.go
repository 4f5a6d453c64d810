package target

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/hw/board"
	"oledsnake/internal/script"
	"oledsnake/internal/target/network"
)

// networkChange is the effect of a wifi or http line. Relative paths are resolved by the Setup.
type networkChange func(*network.Network, *Setup) error

// httpFileIndex is the index of FILE in the arguments of an http line.
const httpFileIndex = 1

func parseNetworkStimulus(line Line) (Stimulus, error) {
	parse := parseWiFi
	if line.Command == "http" {
		parse = parseHTTP
	}
	change, err := parse(line.Args)
	reject := func(*board.Board) error {
		return fmt.Errorf("%s requires a script or a sketch; an emulated chip has no network", line.Command)
	}
	return Stimulus{Line: line, apply: reject, changeNetwork: change}, err
}

func parseWiFi(args []script.Word) (networkChange, error) {
	if err := script.CheckUsage(args, "wifi on|off"); err != nil {
		return nil, err
	}
	states := []string{"on", "off"}
	index, err := script.ParseChoice("WiFi state", args[0].String(), states)
	return func(n *network.Network, _ *Setup) error {
		n.SetOn(states[index] == "on")
		return nil
	}, err
}

func parseHTTP(args []script.Word) (networkChange, error) {
	const minStatus, maxStatus = 200, 599
	status := int64(minStatus)
	var err error
	switch {
	case len(args) == 3 && strings.EqualFold(args[2].Key, "status"):
		status, err = script.ParseInt("status", args[2].Text, minStatus, maxStatus)
	case len(args) != 2 || strings.EqualFold(args[httpFileIndex].Key, "status"):
		return nil, errors.New(`usage: http URL_PREFIX FILE [status=N]; put a path that contains spaces "in quotes"`)
	}
	prefix, name := args[0].String(), args[httpFileIndex].String()
	if !network.IsValidPrefix(prefix) {
		return nil, fmt.Errorf("invalid URL prefix %s; start it with http:// or https://", diag.Quote(prefix))
	}
	return func(n *network.Network, s *Setup) error {
		response, err := network.LoadResponse(s.ResolvePath(name), int(status))
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", name, diag.Cause(err))
		}
		n.SetRoute(prefix, response)
		return nil
	}, err
}

// ListStimulusFiles returns the paths of the files that stimuli read.
func (s *Setup) ListStimulusFiles(stimuli ...Stimulus) (paths []string) {
	for _, stimulus := range stimuli {
		if stimulus.Command == "http" {
			paths = append(paths, s.ResolvePath(stimulus.Args[httpFileIndex].String()))
		}
	}
	return paths
}

// formatStimulus returns stimulus as a line of a scenario that is saved in outputDirectory.
func (s *Setup) formatStimulus(stimulus Stimulus, outputDirectory string) string {
	if stimulus.Command == "http" {
		stimulus.Args = slices.Clone(stimulus.Args)
		file := &stimulus.Args[httpFileIndex]
		*file = script.Word{Text: s.rebasePath(file.String(), outputDirectory)}
	}
	return stimulus.String()
}
