package layout

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/diag"
)

// removePathSeparators restricts the files that text can name to its own directory.
var removePathSeparators = strings.NewReplacer("/", "%", `\`, "").Replace

func FuzzLayout(f *testing.F) {
	f.Add(`var t 1.5;state s t=2;sprite p;#.;end;image 1 1 p fit=4x4;` +
		`text 9 9 "{t:%.1f} 温" font=8x16 scale=2 width=40 lines=1;frame a`)
	f.Add("size 128x32;clip 1 1 9 9;bar 0 0 9 9 5;triangle 0 0 9 9 -4 99 fill;circle 1 1 {right+9};" +
		"rect 0 0 9 9 radius=3;line 0 0 5 6;wait 5;mask 0 0 1 1;clear")
	f.Add("input n 3 min=-5 max=9;input h 1,2;state a n=1;state b a;arc 9 9 {n} 0 {n*9};needle 9 9 {n} {n};" +
		"graph 0 0 {n} 9 {h} max={n} if={n>0};sprite p;#.;end;image 0 0 p tile=1x1 index={n}")
	f.Add(`rotate 90;list en Sleep "Factory reset";list xs 1 20;input i 0 min=0 max=2;input t 215 decimals=1;` +
		`input s "a" chars=温;clip 0 0 40 30 vertical;repeat r 2;if {i+r<count(en)};text {xs[r]} {r*9} {en[i+r]} ink={r==i?invert:on};` +
		`else if {!t};var v {s};else;clear;end;end;text 0 40 {i?"a":t:%5s} width=30`)
	f.Fuzz(func(t *testing.T, text string) {
		snapshots, diagnostics := renderLayout(removePathSeparators(text))
		require.NotZero(t, len(snapshots)+len(diagnostics))
	})
}

// FuzzReferencedFile varies a layout together with the content of the file that it names.
func FuzzReferencedFile(f *testing.F) {
	directory := f.TempDir()
	for text, content := range map[string]string{
		"input n 1 max=5;repeat r 2;include a.inc;end":       "list l a b\nif {n}\ntext {r*9} 0 {l[n]}\nend\n",
		"input n 1 max=5;image 0 0 a.h name=a index={n}":     "# 8x1, u8g2 order\nchar a[][1] = {{0x81}, {0x7e}};",
		"image 0 0 a.pbm tile=2x1 index=1 fit=4x4 invert":    "P1 4 1 1001",
		"image 0 0 a.bin size=8x2 in-order=adafruit dither":  "\x81\x7e",
		"text 0 0 ii font=a.h:a scale=2 width=40 lines=1":    "char a[] = {5, 4, 'i', 1, 0, 0, 1, 7, 0x05};",
		"text 9 9 ii font=a.bdf anchor=baseline align=right": "STARTCHAR i\nENCODING 105\nDWIDTH 2 0\nBBX 1 1 0 0\nBITMAP\n80\nENDCHAR\n",
	} {
		_, log := renderWithFile(f, directory, text, content)
		require.Empty(f, log.Diagnostics, text)
		f.Add(text, content)
	}
	f.Fuzz(func(t *testing.T, text, content string) {
		snapshotCount, log := renderWithFile(t, directory, text, content)
		require.NotZero(t, snapshotCount+len(log.Diagnostics))
	})
}

// renderWithFile evaluates text in directory, where the file that it names holds content.
func renderWithFile(tb testing.TB, directory, text, content string) (snapshotCount int, log diag.Log) {
	tb.Helper()
	for _, name := range []string{"a.inc", "a.h", "a.pbm", "a.bin", "a.bdf"} {
		if strings.Contains(text, name) {
			require.NoError(tb, os.WriteFile(filepath.Join(directory, name), []byte(removePathSeparators(content)), 0o666))
		}
	}
	data := strings.ReplaceAll(removePathSeparators(text), ";", "\n")
	for range Snapshots(tb.Context(), filepath.Join(directory, "f"), []byte(data), Options{}, &log) {
		snapshotCount++
	}
	return snapshotCount, log
}
