// Package source opens a file of any supported format as a sequence of snapshots.
package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"os"

	"oledsnake/internal/asset"
	"oledsnake/internal/diag"
	"oledsnake/internal/game/replay"
	"oledsnake/internal/hw/trace"
	"oledsnake/internal/layout"
	"oledsnake/internal/oled"
	"oledsnake/internal/safefile"
	"oledsnake/internal/source/goldenfile"
	"oledsnake/internal/source/scenario"
	"oledsnake/internal/timeline"
)

// Stdin is the path that selects standard input.
const Stdin = "-"

// Source is a file path and the options for reading it.
type Source struct {
	Path string
	// Content, if set, is read instead of the file at Path.
	Content io.Reader
	// KindOverride, if set, overrides the file extension.
	KindOverride Kind
	// Sampling selects the frames to yield.
	Sampling timeline.Sampling
	// StartTime is a hint that unnamed frames before this time may be skipped.
	StartTime oled.Millis
	// Theme, if set, overrides the source's theme.
	Theme oled.Theme
	// OnInputFile, if set, is called with the path of each dependency before that file is read.
	OnInputFile func(path string)
	// CheckDuration, if set, may reject a scenario by its maximum duration, before its target starts.
	CheckDuration func(oled.Millis) error

	// Format-specific options. Trace also applies to scenarios.
	Trace  trace.Options
	Layout layout.Options
	Asset  asset.Options
	// AllImages selects every image of an animated GIF or array if Asset has no index, as a check requires.
	AllImages bool
}

// Kind returns the format in which the source is read.
func (s Source) Kind() Kind {
	switch {
	case s.KindOverride != 0:
		return s.KindOverride
	case s.Path == Stdin:
		return Trace
	}
	return detectKind(s.Path)
}

// Name returns the source's name in diagnostics.
func (s Source) Name() string {
	if s.Path == Stdin {
		return "stdin"
	}
	return s.Path
}

// IsPipe reports whether the source is standard input, a pipe or a device, which can be read only once.
func (s Source) IsPipe() bool {
	if s.Path == Stdin {
		return true
	}
	info, err := os.Stat(s.Path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// Snapshots reads the source and adds its diagnostics to log. The sequence ends at the first error, or when ctx is
// cancelled. Each snapshot is valid only until the next is yielded.
func (s Source) Snapshots(ctx context.Context, log *diag.Log) iter.Seq[*oled.Snapshot] {
	if s.OnInputFile == nil {
		s.OnInputFile = func(string) {}
	}
	return func(yield func(*oled.Snapshot) bool) {
		err := s.read(ctx, log, func(snapshot *oled.Snapshot) bool {
			snapshot.Theme = cmp.Or(s.Theme, snapshot.Theme)
			return yield(snapshot)
		})
		if err != nil {
			log.Add(diag.Pos{File: s.Name()}.Wrap(err))
		}
	}
}

func (s Source) read(ctx context.Context, log *diag.Log, yield func(*oled.Snapshot) bool) error {
	if s.Kind().IsAsset() { // an asset path may be a built-in font name, such as 6x8
		return s.readAsset(ctx, log, yield)
	}
	if s.Kind() == Layout {
		return s.readLayout(ctx, log, yield)
	}
	file, err := s.Open()
	if err != nil {
		return err
	}
	defer file.Close()

	switch s.Kind() {
	case Replay:
		replay.Snapshots(ctx, s.Name(), file, s.Sampling.From(s.StartTime), log)(yield)
	case Trace:
		trace.Snapshots(ctx, s.Name(), file, s.Sampling.From(s.StartTime), s.Trace, log)(yield)
	case Scenario:
		options := scenario.Options{
			Hardware:      s.Trace.Hardware,
			Sampling:      s.Sampling,
			OnInputFile:   s.OnInputFile,
			CheckDuration: s.CheckDuration,
		}
		scenario.Snapshots(ctx, s.Path, file, options, log)(yield)
	case Golden:
		goldenfile.Snapshots(s.Name(), file, s.Sampling, log)(yield)
	default:
		return errors.New("unknown file extension; " +
			"use .replay, .layout, .trace, .scenario, an image or an array, or pass --as")
	}
	return nil
}

// Open returns the source's content, undecoded.
func (s Source) Open() (io.ReadCloser, error) {
	if s.Content != nil {
		return io.NopCloser(s.Content), nil
	}
	if s.Path == Stdin {
		return io.NopCloser(os.Stdin), nil
	}
	if info, err := os.Stat(s.Path); err == nil && info.IsDir() {
		return nil, safefile.ErrIsDirectory
	}
	return os.Open(s.Path)
}

// readAll returns the source's content, of up to asset.MaxFileSize bytes. A larger file is rejected without reading it.
func (s Source) readAll() ([]byte, error) {
	if s.Content == nil && !s.IsPipe() {
		return asset.ReadFile(s.Path)
	}
	pipe, err := s.Open()
	if err != nil {
		return nil, err
	}
	defer pipe.Close()
	return asset.ReadAll(pipe)
}

func (s Source) readLayout(ctx context.Context, log *diag.Log, yield func(*oled.Snapshot) bool) error {
	text, err := s.readAll()
	if err != nil {
		return err
	}
	options := s.Layout
	options.Theme = s.Theme
	options.Sampling = s.Sampling
	options.OnInputFile = s.OnInputFile
	options.Sprite = s.Asset.Name
	layout.Snapshots(ctx, s.Name(), text, options, log)(yield)
	return nil
}
