package layout

import (
	"context"
	"fmt"

	"oledsnake/internal/diag"
	"oledsnake/internal/layout/scene"
	"oledsnake/internal/oled"
	"oledsnake/internal/timeline"
)

const (
	// maxRepeatedBytes is the limit on the total size of the statements that states and range checks re-evaluate.
	maxRepeatedBytes = 32 << 20
	errTooManyStates = diag.FatalError("the states re-evaluate more than the limit of 32 MiB of statements; " +
		"split it into smaller layouts, or select one state with --state")

	// maxWaitFrameCount is the limit on wait-N frames. The other half of the timeline's limit is for explicit frames.
	maxWaitFrameCount = timeline.MaxFrameCount / 2
	// maxLoggedDrawingCount is the number of drawings after which further states get no Snapshot.Origin.
	maxLoggedDrawingCount = 200_000
)

// player outputs a layout's variants in sequence through the timeline. It implements device.Screen.
type player struct {
	*document
	timeline       *timeline.Timeline
	waitFrameCount int
	drawingCount   int

	renderer     *renderer
	state        string
	currentFrame oled.Frame // the frame of the latest snapshot
	frameKind    scene.FrameKind
	hasLitFrame  bool // a snapshot of this variant had a lit pixel
}

func (d *document) play(ctx context.Context, yield func(*oled.Snapshot) bool) {
	p := &player{document: d}
	p.timeline = timeline.New(ctx, d.options.Sampling, d.diagnostics.Log(), yield)
	p.timeline.Screen = p
	for i, v := range d.variants {
		if i > 1 && d.EvaluatedBytes-d.PrescanBytes > maxRepeatedBytes { // a state may include more files than the defaults do
			d.diagnostics.Fail(d.file, errTooManyStates)
		}
		if p.timeline.IsStopped() || d.diagnostics.IsAborted() {
			return
		}
		p.playVariant(v)
	}
	if p.timeline.IsPlaying() && d.checkRanges() {
		d.checkListItems()
	}
}

func (p *player) playVariant(v variant) {
	p.diagnostics.Begin(v.formatDiagnosticPrefix())
	p.renderer = p.newRenderer(v.values)
	p.renderer.logsDrawings = p.options.Sampling == timeline.AllFrames && p.drawingCount < maxLoggedDrawingCount
	p.state = v.name
	p.hasLitFrame = false
	p.timeline.ClearMasks()

	var hasWait, endsWithFrame bool
	for pos, step := range p.Evaluate(v.values) {
		var err error
		switch step := step.(type) {
		case scene.Frame:
			err = p.playFrame(pos, step)
			endsWithFrame = step.Kind == scene.LastFrame || step.Kind == scene.LastWaitFrame
		case scene.Wait:
			err = p.playWait(step.Duration)
			hasWait = true
		case scene.Mask:
			err = p.playMask(step)
		default:
			p.drawingCount++
			p.renderer.applyStep(pos, step)
		}
		if err != nil {
			p.diagnostics.Fail(pos, err)
		}
		if p.timeline.IsStopped() || p.diagnostics.IsAborted() {
			return
		}
	}
	if hasWait && !endsWithFrame {
		p.timeline.YieldFrame() // marks the end of the last wait; a trailing clear is not output
	}
}

// captureFrame copies the renderer's frame for the following snapshots.
func (p *player) captureFrame(frameKind scene.FrameKind) {
	p.currentFrame = p.renderer.frame
	p.frameKind = frameKind
	p.hasLitFrame = p.hasLitFrame || p.currentFrame.CountLit() > 0
}

func (p *player) playMask(mask scene.Mask) error {
	area, off, err := timeline.ParseMask(mask.Words)
	if err != nil || off {
		p.timeline.ClearMasks()
		return err
	}
	return p.timeline.AddMask(p.renderer.display.ToPanel(area))
}

func (p *player) playWait(duration oled.Millis) error {
	p.captureFrame(scene.ExplicitFrame)
	p.timeline.YieldFrame()
	return p.timeline.Wait(duration)
}

func (p *player) playFrame(pos diag.Pos, frame scene.Frame) error {
	name := frame.Name
	if p.state != "" {
		name += "." + p.state
	}
	p.captureFrame(frame.Kind)
	defer func() { p.frameKind = scene.ExplicitFrame }()
	switch {
	case frame.Kind == scene.ExplicitFrame:
		return p.timeline.YieldNamedFrame(pos, name)
	case frame.Kind == scene.WaitFrame:
		return p.playWaitFrame(pos, name)
	case frame.Kind == scene.LastWaitFrame && p.hasLitFrame && p.currentFrame.CountLit() == 0:
		// The blank last frame of a blinking animation is intentional, so treat it as explicit.
		return wrapLastFrameError(p.timeline.YieldNamedFrame(pos, name))
	}
	return wrapLastFrameError(p.timeline.YieldImpliedFrame(pos, name))
}

func (p *player) playWaitFrame(pos diag.Pos, name string) error {
	p.waitFrameCount++
	if p.waitFrameCount <= maxWaitFrameCount {
		return p.timeline.YieldImpliedFrame(pos, name)
	}
	if p.waitFrameCount == maxWaitFrameCount+1 {
		p.diagnostics.Add(pos.Reportf(diag.SeverityInvalidFrame, "the number of wait-N frames exceeds the limit of 50,000 for a check"))
	}
	return nil
}

func wrapLastFrameError(err error) error {
	if err != nil {
		return fmt.Errorf("the drawings after the last frame statement need an explicit frame name: %w", err)
	}
	return nil
}

// Advance implements device.Screen. A layout has no time-dependent state.
func (*player) Advance(oled.Millis) {}

// NextDeadline implements device.Screen.
func (*player) NextDeadline() (oled.Millis, bool) { return 0, false }

// Draw implements device.Screen.
func (p *player) Draw(snapshot *oled.Snapshot) {
	snapshot.Frame = p.currentFrame
	snapshot.Rotation = p.renderer.display.Rotation
	snapshot.Theme = p.renderer.getEffectiveTheme()
	snapshot.State = p.state
	snapshot.Held = p.frameKind == scene.WaitFrame
	snapshot.Origin = nil
	if p.renderer.logsDrawings {
		snapshot.Origin = p.renderer.lastDrawing.findOrigin
	}
}
