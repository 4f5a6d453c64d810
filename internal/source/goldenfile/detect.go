package goldenfile

import (
	"bytes"
	"io"
	"slices"

	"oledsnake/internal/diag"
	"oledsnake/internal/script"
)

// lineStats classifies the lines of a file that Read might reject.
type lineStats struct {
	names           []string // names of the frames with at least one row
	frameCount      int      // "frame NAME" lines, including truncated ones
	rowCount        int      // pixel rows after the first frame line
	leadingRowCount int      // pixel rows before the first frame line, also counted as invalid
	commentCount    int
	invalidCount    int  // lines that are not golden syntax
	hasInvalidStart bool // an invalid line precedes the first pixel row
}

func classifyLines(r io.Reader) lineStats {
	var stats lineStats
	pendingName := "" // the current frame's name, until its first row
	lines := script.NewScanner("", r, new(diag.Log))
	for lines.Scan() {
		line := lines.Bytes()
		keyword, _ := script.CutCommand(line)
		row, rowErr := script.ParseRow(line)
		switch {
		case rowErr == nil && row == "":
			stats.commentCount++
		case rowErr == nil && stats.frameCount > 0:
			stats.rowCount++
			if pendingName != "" {
				stats.names = append(stats.names, pendingName)
				pendingName = ""
			}
		case isConflictMarker(line):
			// conflict markers are allowed at any position
		case string(keyword) == frameKeyword, bytes.HasPrefix([]byte(frameKeyword), line):
			stats.frameCount++
			pendingName, _ = parseFrameLine(line)
		default:
			if rowErr == nil {
				stats.leadingRowCount++
			}
			stats.invalidCount++
			stats.hasInvalidStart = stats.hasInvalidStart || stats.rowCount == 0
		}
	}
	return stats
}

func isConflictMarker(line []byte) bool {
	markers := []string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}
	return slices.ContainsFunc(markers, func(m string) bool { return bytes.HasPrefix(line, []byte(m)) })
}

// isMostlyRows tolerates a few invalid lines, but rejects a layout that contains a sprite.
func (s lineStats) isMostlyRows() bool {
	const minRowsPerInvalidLine = 16
	return !s.hasInvalidStart && s.invalidCount*minRowsPerInvalidLine <= s.rowCount
}

// IsGolden reports whether head is the start of a golden with at least one pixel row. The golden may be malformed.
func IsGolden(head []byte) bool {
	stats := classifyLines(bytes.NewReader(head))
	return stats.rowCount > 0 && stats.isMostlyRows()
}

// MayBeGolden is like IsGolden, but also accepts a file that is empty or truncated before its first row.
func MayBeGolden(head []byte) bool { return classifyLines(bytes.NewReader(head)).mayBeGolden() }

func (s lineStats) mayBeGolden() bool {
	if s.rowCount > 0 {
		return s.isMostlyRows()
	}
	return s.invalidCount == 0 && s.commentCount == 0 && s.frameCount <= 1
}

// ResemblesGolden is like MayBeGolden, but also accepts any file in which most lines are pixel rows. Such a file is
// reported by a check, but never overwritten.
func ResemblesGolden(head []byte) bool {
	stats := classifyLines(bytes.NewReader(head))
	return stats.mayBeGolden() || stats.rowCount+stats.leadingRowCount > stats.invalidCount-stats.leadingRowCount
}

// ReadFrameNames returns the frame names of a possibly malformed golden. A merge conflict can produce duplicates.
func ReadFrameNames(r io.Reader) []string { return classifyLines(r).names }
