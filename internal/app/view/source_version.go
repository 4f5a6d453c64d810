package view

import (
	"context"
	"iter"
	"os"

	"oledsnake/internal/asset"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/source"
	"oledsnake/internal/timeline"
)

// sourceVersion is one version of a source, with the options for reading it on a background goroutine.
type sourceVersion struct {
	source.Source
	mode readMode
	// isReload is true if a previous version is displayed.
	isReload bool
	// previousDone is closed once the previous version's program has exited.
	previousDone <-chan struct{}
}

// isTimeline reports whether the source is a recording, which plays once. In other sources, animations loop, and
// frames with no wait between them are stepped manually.
func (v sourceVersion) isTimeline() bool {
	kind := v.Kind()
	return kind == source.Replay || kind == source.Trace || kind == source.Scenario
}

// isDecodedUpFront reports whether the whole source is decoded before its frames are yielded, so that a prescan would
// only repeat that work.
func (v sourceVersion) isDecodedUpFront() bool {
	return v.Kind() == source.Golden || v.Kind().IsAsset()
}

// withAllFrames returns v set to yield every frame. Unnamed frames before startTime may be omitted.
func (v sourceVersion) withAllFrames(startTime oled.Millis) sourceVersion {
	v.Sampling = timeline.AllFrames
	v.StartTime = startTime
	return v
}

func (v sourceVersion) withNamedFrames() sourceVersion {
	v.Sampling = timeline.NamedFrames
	return v
}

// readSnapshots yields the source's snapshots, with images converted to panel frames.
func (v sourceVersion) readSnapshots(ctx context.Context, log *diag.Log) iter.Seq[*oled.Snapshot] {
	return func(yield func(*oled.Snapshot) bool) {
		if v.isReload && !v.prepareReload(ctx, log) {
			return
		}
		images := imageFitter{file: v.Name(), log: log}
		for snapshot := range v.Snapshots(ctx, log) {
			if !yield(images.convertSnapshot(snapshot)) {
				return
			}
		}
	}
}

// prepareReload waits for the previous version's program to exit. It returns false if the file is empty or ctx is
// cancelled.
func (v sourceVersion) prepareReload(ctx context.Context, log *diag.Log) bool {
	if v.mode == programMode {
		<-v.previousDone // also if ctx is cancelled, because the next version waits only for this one
	}
	info, err := os.Stat(v.Path)
	if err == nil && info.Size() == 0 { // an in-place save first truncates the file
		log.Add(diag.Pos{File: v.Path}.Reportf(diag.SeverityWarning, "the file is empty; showing its previous version"))
		return false
	}
	return ctx.Err() == nil
}

// imageFitter converts snapshots that hold an image of arbitrary size to panel frames.
type imageFitter struct {
	file               string
	log                *diag.Log
	hasReportedScaling bool
}

func (f *imageFitter) convertSnapshot(snapshot *oled.Snapshot) *oled.Snapshot {
	if snapshot.Image == nil {
		return snapshot
	}
	drawn := *snapshot
	drawn.Image = nil
	drawn.Frame = oled.Frame{}
	drawn.Frame.DrawSprite(0, 0, f.scaleToFit(snapshot.Image), oled.On)
	return &drawn
}

func (f *imageFitter) scaleToFit(image *oled.Bitmap) *oled.Bitmap {
	panel := oled.Box(0, 0, oled.Width, oled.Height)
	if image.Bounds().In(panel) {
		return image
	}
	fitted := asset.Options{Fit: panel.Size()}.Transform(image)
	if !f.hasReportedScaling {
		f.hasReportedScaling = true
		f.log.Add(diag.Pos{File: f.file}.Reportf(diag.SeverityInfo, "the image is %dx%d, and is scaled to %dx%d to fit the panel",
			image.Width, image.Height, fitted.Width, fitted.Height))
	}
	return fitted
}
