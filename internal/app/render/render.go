// Package render selects the snapshots of a source that the render command requests, and encodes them.
package render

import (
	"context"
	"errors"
	"io"
	"iter"
	"os"

	"oledsnake/internal/asset/export"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/safefile"
	"oledsnake/internal/script"
	"oledsnake/internal/source"
	"oledsnake/internal/timeline"
)

// ErrSourceFailed means that the output must be discarded, and that Job.Log has the cause.
var ErrSourceFailed = errors.New("the source failed")

// Job is one source and its output options.
type Job struct {
	Source source.Source
	Output export.Output
	// FrameName selects one frame. If it is empty, the output format determines the frames.
	FrameName string
	// Log receives the source's diagnostics.
	Log diag.Log
}

// FileFormat returns the overwrite policy for the job's output format.
func (j *Job) FileFormat() safefile.Format {
	return map[export.Format]safefile.Format{
		export.Blocks: safefile.Blocks,
		export.Text:   safefile.Text,
		export.PBM:    safefile.PBM,
		export.PNG:    safefile.PNG,
		export.GIF:    safefile.GIF,
		export.Bin:    safefile.Bin,
		export.C:      safefile.GeneratedCode,
		export.Python: safefile.GeneratedCode,
		export.XBM:    safefile.XBM,
	}[j.Output.Format]
}

// WriteOutput reads the source and writes the encoded output to w.
func (j *Job) WriteOutput(w io.Writer) error {
	j.Source.Asset.AllowsContactSheet = j.Output.Format.IsStillImage()
	switch {
	case j.FrameName != "":
		return j.writeFrame(w)
	case j.Output.Format == export.GIF:
		return j.writeAnimation(w)
	case j.Source.Asset.Index.All:
		return j.writeAllImages(w)
	}
	return j.writeFrame(w)
}

func (j *Job) readSnapshots() iter.Seq[*oled.Snapshot] {
	return j.Source.Snapshots(context.Background(), &j.Log)
}

func (j *Job) wrapSourceError(err error) error { return diag.Pos{File: j.Source.Name()}.Wrap(err) }

// checkLog returns ErrSourceFailed if the log has an error, or has a failure and hasFrame is false.
func (j *Job) checkLog(hasFrame bool) error {
	if j.Log.HasError() || j.Log.MaxSeverity() == diag.SeverityFailure && !hasFrame {
		return ErrSourceFailed
	}
	return nil
}

// writeFrame writes the frame named FrameName, or the last frame of the default state.
func (j *Job) writeFrame(w io.Writer) error {
	const maxSuggestionCount = 1000
	requestedName := script.Normalize(j.FrameName)
	var selected *oled.Snapshot
	var names []string
	for snapshot := range j.readSnapshots() {
		if len(names) < maxSuggestionCount {
			names = append(names, snapshot.Name)
		}
		isDefault := snapshot.State == "" && !snapshot.Held
		if snapshot.Name == requestedName || requestedName == "" && isDefault {
			selected = new(*snapshot)
		}
	}
	if err := j.checkLog(selected != nil); err != nil {
		return err
	}
	if selected == nil {
		return j.wrapSourceError(diag.NewUnknownError("frame", j.FrameName, names))
	}
	if j.Output.Format.IsForFirmware() && j.Source.Kind() == source.Golden && selected.Rotation != oled.Upright {
		return j.wrapSourceError(errors.New("a portrait golden does not store whether its rotation is 90 or 270, " +
			"so it cannot be exported as an array; export its layout"))
	}
	j.reportOversize(j.Output.SelectBitmap(selected))
	return j.Output.Encode(w, selected)
}

// writeAllImages writes every image of a GIF or an array.
func (j *Job) writeAllImages(w io.Writer) error {
	var bitmaps []*oled.Bitmap
	for snapshot := range j.readSnapshots() {
		bitmaps = append(bitmaps, snapshot.Image)
	}
	if err := j.checkLog(len(bitmaps) > 0); err != nil {
		return err
	}
	j.reportOversize(bitmaps[0])
	return j.Output.EncodeAll(w, bitmaps, j.Source.Theme)
}

// writeAnimation writes every frame of the default state as a GIF.
func (j *Job) writeAnimation(w io.Writer) error {
	j.Source.Sampling = timeline.AllFrames
	j.Source.CheckDuration = checkScenarioDuration
	prescan, err := j.planPrescan()
	if err != nil {
		return j.wrapSourceError(err)
	}
	animation := export.NewGIF(w, j.Output.Scale)
	progress := newProgress(os.Stderr)
	defer progress.clear()
	var snapshotCount int64
	for snapshot := range j.readSnapshots() {
		if snapshot.State != "" {
			continue
		}
		err := animation.Add(snapshot)
		if errors.Is(err, export.ErrTooManyFrames) {
			return j.wrapSourceError(err)
		}
		if err != nil {
			return err
		}
		snapshotCount++
		if snapshotCount == prescan.threshold {
			if err := j.runPrescan(prescan); err != nil {
				return err
			}
		}
		progress.update(snapshot.Time)
	}
	if err := j.checkLog(snapshotCount > 0); err != nil {
		return err
	}
	if snapshotCount == 0 {
		return diag.Pos{File: j.Source.Name()}.Errorf("the source has no frames to write")
	}
	return animation.Close()
}

// reportOversize adds a diagnostic if a bitmap exported for firmware is larger than the display.
func (j *Job) reportOversize(b *oled.Bitmap) {
	if j.Output.Format.IsForFirmware() && (b.Width > oled.Width || b.Height > oled.Height) {
		j.Log.Add(diag.Pos{File: j.Source.Name()}.Reportf(diag.SeverityInfo,
			"image size %dx%d is larger than the panel, and is written unscaled; --fit 128x64 scales the image", b.Width, b.Height))
	}
}
