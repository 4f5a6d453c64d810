package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"oledsnake/internal/asset"
	"oledsnake/internal/diag"
	"oledsnake/internal/hw/ssd1306"
	"oledsnake/internal/hw/trace"
	"oledsnake/internal/script"
	"oledsnake/internal/source"
)

func addAsFlag(cmd *cobra.Command, kind *source.Kind) {
	usage := "Read the source as this `KIND`, regardless of its extension. Choose " + diag.JoinAlternatives(source.KindNames) + "."
	cmd.Flags().Func("as", usage, func(word string) error {
		if strings.EqualFold(word, "scenario") {
			return errors.New("a scenario starts a program, so it requires the .scenario extension")
		}
		i, err := script.ParseChoice("kind", word, source.KindNames)
		*kind = source.Replay + source.Kind(i)
		return err
	})
	registerChoices(cmd, "as", source.KindNames)
}

func addControllerFlag(cmd *cobra.Command, hardware *trace.Hardware) {
	addChoiceFlag(cmd, "controller", "Use this `CHIP` as the panel's controller.", ssd1306.ChipNames, func(i int) {
		hardware.Controller = new(ssd1306.Chip(i))
	})
}

// addSourceFlags adds the flags for reading s. The returned function sets the path, and applies the flags that depend
// on it.
func addSourceFlags(cmd *cobra.Command, s *source.Source) func(path string) error {
	addAsFlag(cmd, &s.KindOverride)
	addControllerFlag(cmd, &s.Trace.Hardware)
	addAssetFlags(cmd, &s.Asset)
	addLayoutFlags(cmd, &s.Layout)
	const sizeHelp = "Read an array as `WxH` pixels, or set the panel size of a trace or a scenario."
	size := cmd.Flags().String("size", "", sizeHelp)
	return func(path string) error {
		s.Path = path
		if s.Asset.Index.IsSet && !s.Kind().IsAsset() {
			return errors.New("--index applies only to a GIF, an array or a font; select a frame of another source by name")
		}
		if *size == "" {
			return nil
		}
		return setSize(s, *size)
	}
}

func setSize(s *source.Source, size string) error {
	switch kind := s.Kind(); {
	case kind == source.Trace, kind == source.Scenario:
		return s.Trace.Set("size", []script.Word{{Text: size}})
	case kind.IsAsset():
		return s.Asset.Set("size", size)
	}
	return errors.New("--size applies only to a trace, a scenario or an array; in a layout, use the size command")
}

// readSourceFile reads the file at path for a command that accepts one kind of source. kindMessage is the error text
// for any other kind.
func readSourceFile(path string, kind source.Kind, kindMessage string) ([]byte, error) {
	pos := diag.Pos{File: path}
	if (source.Source{Path: path}).Kind() != kind {
		return nil, pos.Wrap(errors.New(kindMessage))
	}
	fileGuard.AddInput(path)
	text, err := asset.ReadFile(path)
	if err != nil {
		return nil, pos.Wrap(err)
	}
	return text, nil
}
