package view

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"oledsnake/internal/app/prefetch"
	"oledsnake/internal/diag"
	"oledsnake/internal/source"
)

func TestLastValidFrameRemainsAfterError(t *testing.T) {
	for name, texts := range map[string]struct{ valid, invalid string }{
		"late.layout":  {"pixel 1 1", "pixel 2 2; frame a; pixle"},
		"empty.layout": {"pixel 1 1", ""},
		"long.replay":  {endlessGame + "wait 1000", endlessGame + "wait 9000000; pres up"},
	} {
		s := openText(t, name, texts.valid)
		valid := s.currentSnapshot()
		s.saveSource(texts.invalid)
		assert.Same(t, valid, s.currentSnapshot(), name)
		assert.Len(t, s.renderCaption().Messages, 1, name)
		assert.False(t, s.renderCaption().Finished, name)

		s.saveSource(texts.valid)
		assert.Empty(t, s.renderCaption().Messages, name)
	}
}

func TestLongGoldenIsValidatedWithoutAPrescan(t *testing.T) {
	var golden strings.Builder
	for i := range 2 * prefetch.ReadAhead {
		fmt.Fprintf(&golden, "frame f%d;#;", i)
	}
	s := openText(t, "a.golden", golden.String())
	valid := s.pressKeys("n")
	assert.Nil(t, s.displayed.prescan)

	s.saveSource(golden.String() + "frame truncated")
	assert.Same(t, valid, s.currentSnapshot())
	assert.Len(t, s.renderCaption().Messages, 1)

	s.saveSource(strings.ReplaceAll(golden.String(), "#", "##"))
	assert.Equal(t, "f1", s.currentSnapshot().Name)
	assert.Equal(t, 2, s.currentSnapshot().Bitmap().CountLit())
}

func TestShortSourceIsReadOncePerSave(t *testing.T) {
	s := openText(t, "a.layout", "pixel 1 1")
	writeSource(t, filepath.Join(filepath.Dir(s.source.Path), "b.inc"), "pixel 2 2")
	readCount := 0
	s.source.OnInputFile = func(string) { readCount++ }
	s.saveSource("include b.inc")
	assert.True(t, s.currentSnapshot().Frame.IsLit(2, 2))
	assert.Equal(t, 1, readCount)
}

func TestSaveCancelsBlockedLoad(t *testing.T) {
	s := openText(t, "a.layout", "pixel 1 1")
	s.source.OnInputFile = func(string) { <-t.Context().Done() } // simulates a blocked read
	writeSource(t, s.source.Path, "include stuck.inc")
	s.waitUntil(func() bool { return s.load.isRunning })
	blockedCache := s.latest
	s.advanceToDeadline()
	assert.Equal(t, "a.layout  frame last  loading", s.renderCaption().Status)
	assert.True(t, s.currentSnapshot().Frame.IsLit(1, 1))

	s.saveSource("pixel 2 2")
	assert.True(t, s.currentSnapshot().Frame.IsLit(2, 2))
	assert.Error(t, blockedCache.ctx.Err())
}

func TestKeyPressedDuringLoadIsApplied(t *testing.T) {
	s := openText(t, "a.layout", "state s; frame a; frame b; frame c")
	s.reload(fileChanged)
	s.pressKey('n')
	assert.Equal(t, "b.s", s.pressKeys("\t").Name)

	game := openText(t, "a.replay", endlessGame+"wait 200; frame a; wait 200; frame b")
	game.pressKeys("nn")
	game.pressKey('\r')
	game.waitUntil(func() bool { return !game.displayed.isSeeking() })
	assert.Equal(t, "a", game.pressKeys("n").Name)
}

func TestLineErrorIsFatalExceptInLayout(t *testing.T) {
	s := openText(t, "a.layout", "pixle 1 1")
	assert.False(t, s.renderCaption().Finished)
	s.pressKeys("n\t.,b")
	s.saveSource("pixel 1 1")
	assert.True(t, s.currentSnapshot().Frame.IsLit(1, 1))

	dir := t.TempDir()
	for _, path := range []string{writeSource(t, filepath.Join(dir, "a.replay"), "pres up"), filepath.Join(dir, "no.layout")} {
		v, diagnostics := Open(source.Source{Path: path})
		if v != nil { // the load took longer than openTimeout
			harness{v, t}.waitUntil(func() bool { return v.hasFatalError })
			v.Close()
			diagnostics = v.Diagnostics()
		}
		require.NotEmpty(t, diagnostics)
		assert.Equal(t, diag.SeverityError, diagnostics[0].Severity)
	}
}

func TestCancelledReloadWaitsForPreviousProgram(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		previousDone := make(chan struct{})
		version := sourceVersion{Path: "a.scenario", mode: programMode, isReload: true, previousDone: previousDone}
		ctx, cancel := context.WithCancel(t.Context())
		reader := prefetch.Read(ctx, version.readSnapshots, prefetch.NewNotifier())
		cancel()
		synctest.Wait()
		assert.False(t, reader.Finished())
		close(previousDone)
		synctest.Wait()
		assert.True(t, reader.Finished())
	})
}
