package render

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"

	"oledsnake/internal/asset/export"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/source"
	"oledsnake/internal/timeline"
)

// maxPipeBufferSize is the number of bytes of a pipe that are held in memory for a prescan.
const maxPipeBufferSize = 16 << 20

// checkScenarioDuration rejects a scenario that could exceed export.MaxGIFFrames. Its frames cannot be counted without
// running its code, which could take minutes.
func checkScenarioDuration(duration oled.Millis) error {
	const maxDuration = 11 * 60 * 60 * 1000 // export.MaxGIFFrames frames of 20 ms, rounded down to hours
	if duration > maxDuration {
		return errors.New("the waits and their timeouts exceed the limit of 11 hours for a GIF of a scenario; " +
			"shorten them, or write one frame with --frame NAME")
	}
	return nil
}

// prescan is a second pass over a source, without drawing or encoding, so that an animation that exceeds a limit or
// ends in an error is rejected early.
type prescan struct {
	source source.Source
	// threshold is the number of encoded snapshots after which the pass runs.
	threshold int64
}

// noPrescan has an unreachable threshold.
var noPrescan = prescan{threshold: math.MaxInt64}

// newPrescan returns the prescan of a source of byteCount bytes. The threshold grows with byteCount, so that parsing
// the source again costs less than the encoding already done.
func newPrescan(s source.Source, byteCount int64) prescan {
	const (
		minSnapshotCount = 5000
		bytesPerSnapshot = 100 // parsing this many bytes costs less than encoding one snapshot
	)
	s.Sampling = timeline.AllTimestamps
	return prescan{source: s, threshold: max(minSnapshotCount, byteCount/bytesPerSnapshot)}
}

// planPrescan returns the prescan of the job's source. Only replays and traces need one: no other source produces many
// frames from one line without running user code.
func (j *Job) planPrescan() (prescan, error) {
	if kind := j.Source.Kind(); kind != source.Replay && kind != source.Trace {
		return noPrescan, nil
	}
	if j.Source.IsPipe() {
		return j.bufferPipe()
	}
	info, err := os.Stat(j.Source.Path)
	if err != nil {
		return noPrescan, err
	}
	return newPrescan(j.Source, info.Size()), nil
}

// bufferPipe reads the start of the job's pipe into memory. If that is its whole content, it can be prescanned.
func (j *Job) bufferPipe() (prescan, error) {
	pipe, err := j.Source.Open() // stays open until the process exits
	if err != nil {
		return noPrescan, err
	}
	head, err := io.ReadAll(io.LimitReader(pipe, maxPipeBufferSize))
	if err != nil || len(head) == maxPipeBufferSize {
		j.Source.Content = io.MultiReader(bytes.NewReader(head), pipe)
		return noPrescan, err
	}
	j.Source.Content = bytes.NewReader(head)
	p := newPrescan(j.Source, int64(len(head)))
	p.source.Content = bytes.NewReader(head)
	return p, nil
}

// runPrescan runs p. On a source error it replaces Log and returns ErrSourceFailed.
func (j *Job) runPrescan(p prescan) error {
	var log diag.Log
	if err := export.ValidateFrameCount(p.source.Snapshots(context.Background(), &log)); err != nil {
		return j.wrapSourceError(err)
	}
	if log.HasError() {
		j.Log = log
		return ErrSourceFailed
	}
	return nil
}
