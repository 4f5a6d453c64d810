package view

import (
	"context"
	"iter"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
)

// prescan is a fast pass over a long source that renders only its named frames. It collects the diagnostics ahead of
// playback, and indexes the named frames for seeking.
type prescan struct {
	*prefetch.Reader
	// namedFrames must not be read until the prescan has finished.
	namedFrames []location
}

func startPrescan(ctx context.Context, version sourceVersion, notifier prefetch.Notifier) *prescan {
	s := &prescan{}
	listFrames := func(ctx context.Context, log *diag.Log) iter.Seq[*oled.Snapshot] {
		return func(func(*oled.Snapshot) bool) {
			for snapshot := range version.withNamedFrames().readSnapshots(ctx, log) {
				if ctx.Err() != nil {
					return
				}
				s.namedFrames = append(s.namedFrames, toLocation(snapshot))
			}
		}
	}
	s.Reader = prefetch.Read(ctx, listFrames, notifier)
	return s
}
