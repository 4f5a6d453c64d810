package main

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/app/play"
	"oledsnake/internal/game"
	"oledsnake/internal/testkit"
)

// These benchmarks time the game, and run in a large window, as complete processes.

const nsnake = "/usr/games/nsnake"

const playSeconds = 10

// BenchmarkPlaying runs each game beside nsnake, so that both have the same load and keys, and then pauses it.
func BenchmarkPlaying(b *testing.B) {
	program := buildProgram(b)
	for _, c := range []struct{ edition, difficulty string }{{"classic", "normal"}, {"arcade", "normal"}, {"arcade", "hard"}} {
		b.Run(c.edition+"-"+c.difficulty, func(b *testing.B) {
			term := startInTerminal(b, program, "--edition", c.edition, "--difficulty", c.difficulty, "--walls", "wrap", "--seed", "1")
			peer := startInTerminal(b, nsnake)
			time.Sleep(1200 * time.Millisecond)
			peer.Send("\r") // leaves its menu
			time.Sleep(300 * time.Millisecond)

			initialBytes, initialTime, initialPeerTime := countBytesWritten(term), readCPUTime(term), readCPUTime(peer)
			steerInLoop(term, peer)
			cpuTime, peerTime := readCPUTime(term)-initialTime, readCPUTime(peer)-initialPeerTime
			b.ReportMetric(cpuTime.Seconds()*1000/playSeconds, "cpu-ms/s")
			b.ReportMetric(peerTime.Seconds()*1000/playSeconds, "nsnake-cpu-ms/s")
			b.ReportMetric(float64(cpuTime)/float64(peerTime), "x-nsnake")
			b.ReportMetric(readPeakMegabytes(term), "MB")
			b.ReportMetric(readThreadStats(term, "status", "RssAnon:")[0]/1024, "private-MB") // excludes the executable
			b.ReportMetric(readPeakMegabytes(peer), "nsnake-MB")
			if c.edition == "classic" {
				const movesPerSecond = 5
				b.ReportMetric(float64(countBytesWritten(term)-initialBytes)/playSeconds/movesPerSecond, "bytes/move")
			}
			term.Send("p")
			measureIdle(b, term)
		})
	}
}

// steerInLoop sends one arrow key per second to each of terminals, for playSeconds.
func steerInLoop(terminals ...*testkit.Terminal) {
	keys := []string{"\x1bOB", "\x1bOD", "\x1bOA", "\x1bOC"} // down, left, up, right
	for second := range playSeconds {
		time.Sleep(time.Second)
		for _, term := range terminals {
			term.Send(keys[second%len(keys)])
		}
	}
}

// measureIdle reports the wake-ups and output of a program that receives no input.
func measureIdle(b *testing.B, term *testkit.Terminal) {
	b.Helper()
	const seconds = 5
	time.Sleep(time.Second)
	initialWakeUps := countWakeUps(term)
	initialBytes := countBytesWritten(term)
	time.Sleep(seconds * time.Second)
	b.ReportMetric((countWakeUps(term)-initialWakeUps)/seconds, "idle-wakeups/s")
	b.ReportMetric(float64(countBytesWritten(term)-initialBytes)/seconds, "idle-bytes/s")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkIdleMenu measures the title screen after its 30-second demo.
func BenchmarkIdleMenu(b *testing.B) {
	term := startInTerminal(b, buildProgram(b))
	term.WaitForText("q quit")
	time.Sleep(31 * time.Second)
	measureIdle(b, term)
}

// BenchmarkMemoryOfALongGame measures peak memory after the heap size has stabilized.
func BenchmarkMemoryOfALongGame(b *testing.B) {
	term := startInTerminal(b, buildProgram(b), "--edition", "classic", "--autopilot", "--seed", "1")
	time.Sleep(45 * time.Second)
	b.ReportMetric(readPeakMegabytes(term), "MB")
	b.ReportMetric(0, "ns/op")
}

func BenchmarkKeyToScreen(b *testing.B) {
	b.Run("classic", func(b *testing.B) {
		term := startInTerminal(b, buildProgram(b), "--edition", "classic", "--seed", "1")
		measureKeyLatency(b, term, func() { time.Sleep(20 * time.Millisecond) })
	})
	b.Run("arcade", func(b *testing.B) {
		term := startInTerminal(b, buildProgram(b), "--edition", "arcade", "--walls", "wrap", "--seed", "1")
		// Each turn follows the step of the previous turn, and is sent just after a frame of the animation.
		measureKeyLatency(b, term, func() {
			time.Sleep(250 * time.Millisecond)
			term.WaitUntil("a frame", newOutputCondition(term, 1))
		})
	})
}

// measureKeyLatency reports the mean time from a turn to its output. It calls waitForTurn before each turn.
func measureKeyLatency(b *testing.B, term *testkit.Terminal, waitForTurn func()) {
	b.Helper()
	term.WaitForText("q quit")
	term.Send("d") // ends the start delay
	var total time.Duration
	for i := 0; b.Loop(); i++ {
		waitForTurn()
		drawn := newOutputCondition(term, 60)
		start := time.Now()
		term.Send("sawd"[i%4:][:1])
		term.WaitUntil("the turn", drawn)
		total += term.LastWrite().Sub(start)
	}
	b.ReportMetric(float64(total)/float64(b.N), "ns/op")
}

// BenchmarkWideWindow measures a window of 400x110 cells, in which an image has the maximum scale.
func BenchmarkWideWindow(b *testing.B) {
	const columns, rows = 400, 110
	program := buildProgram(b)
	b.Run("first-frame", func(b *testing.B) {
		var times []float64
		for b.Loop() {
			times = append(times, measureFirstFrame(b, columns, rows, program, "--edition", "classic"))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(median(times), "ms")
	})
	model := testkit.Model{Width: columns, Height: rows, Cell: image.Pt(10, 20), KittyGraphics: true}
	for _, args := range [][]string{
		{"play", "--edition", "arcade", "--difficulty", "hard", "--walls", "wrap", "--seed", "1"},
		{"run", filepath.Join(repositoryRoot, "testdata/firmware/work-game.hex")},
	} {
		for _, glyphs := range []string{"half", "pixels"} {
			b.Run(args[0]+"-"+glyphs, func(b *testing.B) {
				term := testkit.StartOn(b, model, exec.Command(program, append(args, "--glyphs", glyphs)...))
				term.WaitForText("q quit")
				initialTime := readCPUTime(term)
				steerInLoop(term)
				b.ReportMetric((readCPUTime(term)-initialTime).Seconds()/playSeconds, "cores")
				b.ReportMetric(readPeakMegabytes(term), "MB")
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}

// BenchmarkScores lists a score for every combination of settings in four mazes, and in ten times as many.
func BenchmarkScores(b *testing.B) {
	program := buildProgram(b)
	for _, mazeCount := range []int{4, 40} {
		scores := generateScores(mazeCount)
		b.Run(fmt.Sprint(len(scores)), func(b *testing.B) {
			directory := filepath.Join(b.TempDir(), "oledsnake")
			require.NoError(b, os.Mkdir(directory, 0o700))
			b.Setenv("XDG_STATE_HOME", filepath.Dir(directory))
			data, err := json.MarshalIndent(play.ScoreFile{Version: 3, Scores: scores}, "", "  ")
			require.NoError(b, err)
			writeFile(b, directory, "scores.json", string(data))
			for b.Loop() {
				mustRun(b, program, "scores")
			}
		})
	}
}

func generateScores(mazeCount int) (scores []play.Score) {
	combinations := []game.Settings{{game.Maze: game.Custom}}
	for _, setting := range []game.Setting{game.Edition, game.Difficulty, game.Walls, game.Bonus, game.Foods} {
		for _, settings := range combinations {
			for range len(setting.Values()) - 1 {
				settings[setting]++
				combinations = append(combinations, settings)
			}
		}
	}
	for i := range mazeCount {
		maze := play.IdentifyMaze([]string{fmt.Sprint(i)}, fmt.Sprint(i, ".maze"))
		for score, settings := range combinations {
			scores = append(scores, play.Score{NamedSettings: play.NameSettings(settings, maze), MazeFile: maze.FileName, Score: score})
		}
	}
	return scores
}
