package play

import (
	"bytes"
	"encoding/binary"

	"oledsnake/internal/game"
)

// The audio format is mono, unsigned 8-bit PCM.
const (
	sampleRate    = 22050
	zeroLevel     = 128
	peakAmplitude = 24
)

// melodies holds the note frequencies of each cue.
var melodies = [...]struct {
	hertz  []int
	millis int // duration of each note
}{
	game.KeyCue: {[]int{1319}, 20},
	game.EatCue: {[]int{988, 1480}, 45},
	game.DieCue: {[]int{392, 311, 196}, 120},
	game.WinCue: {[]int{523, 659, 784, 1047}, 110},
}

// encodeWAV returns the melody of cue as a WAV file.
func encodeWAV(cue game.Cue) []byte {
	var samples []byte
	for _, hertz := range melodies[cue].hertz {
		samples = appendNote(samples, hertz, melodies[cue].millis)
	}
	const (
		headerSize = 36 // bytes from "WAVE" to the first sample
		formatSize = 16
		pcm        = 1
	)
	fields := []any{
		[]byte("RIFF"), uint32(headerSize + len(samples)), []byte("WAVE"),
		[]byte("fmt "), uint32(formatSize), uint16(pcm),
		uint16(1),          // channel count
		uint32(sampleRate), // samples per second
		uint32(sampleRate), // bytes per second
		uint16(1),          // bytes per sample
		uint16(8),          // bits per sample
		[]byte("data"), uint32(len(samples)), samples,
	}
	var wav bytes.Buffer
	for _, field := range fields {
		_ = binary.Write(&wav, binary.LittleEndian, field)
	}
	return wav.Bytes()
}

// appendNote appends a square wave to samples. The amplitude decays linearly to avoid a click.
func appendNote(samples []byte, hertz, millis int) []byte {
	sampleCount := (sampleRate * millis / 1000) &^ 1 // WAV chunk sizes must be even
	for i := range sampleCount {
		amplitude := peakAmplitude * (sampleCount - i) / sampleCount
		halfPeriods := 2 * i * hertz / sampleRate
		if halfPeriods%2 == 1 {
			amplitude = -amplitude
		}
		samples = append(samples, byte(zeroLevel+amplitude))
	}
	return samples
}
