package oled

import "image"

// Millis is a timestamp or a duration in milliseconds.
type Millis int64

// Snapshot is a source's frame and its metadata at one timestamp.
type Snapshot struct {
	Frame Frame
	// Rotation is the rotation of a layout's drawings in Frame. Bitmap reverses it.
	Rotation Rotation
	// Image, if set, replaces Frame. It holds an image file's bitmap, which may have any size.
	Image *Bitmap
	Time  Millis
	// Dim is the brightness reduction, from 0 (full brightness) to 255.
	Dim   uint8
	Theme Theme
	// ScrollsUntil, if nonzero, is the time until which a hardware scroll continues at its current rate.
	ScrollsUntil Millis

	// Name is empty for snapshots between named frames.
	Name string
	// Implied is true if Name was generated, such as "last".
	Implied bool
	// Held is true for a "wait-N" frame, which a layout displays during a wait without naming it. Such a frame is
	// also Implied, and is never the default frame.
	Held bool
	// State is the name of the layout state, or empty for the default values.
	State string
	// Origin, if set, returns the file and line that drew a pixel of Bitmap, or "".
	Origin func(image.Point) string
}

// Display returns the size and rotation of Frame.
func (s *Snapshot) Display() Display { return Display{Size: s.Frame.Size(), Rotation: s.Rotation} }

// Bitmap returns the snapshot's pixels, upright. The caller must not modify them.
func (s *Snapshot) Bitmap() *Bitmap {
	if s.Image != nil {
		return s.Image
	}
	return s.Display().getUprightBitmap(&s.Frame)
}

// HasSameAppearance reports whether s and other have the same pixels, brightness and theme.
func (s *Snapshot) HasSameAppearance(other *Snapshot) bool {
	return s.Frame == other.Frame && s.Rotation == other.Rotation && s.Image == other.Image && s.Dim == other.Dim && s.Theme == other.Theme
}
