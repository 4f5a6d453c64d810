package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/game"
)

// TestWinScreens generates each edition's winning replay with the autopilot, because the replays are too large to
// commit.
func TestWinScreens(t *testing.T) {
	t.Parallel()
	for _, edition := range game.Edition.Values() {
		t.Run(edition, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "won.replay")
			runOledsnake(t, "", "solve", "--edition", edition, "--seed", "1", "-o", path)
			recording, err := os.ReadFile(path)
			require.NoError(t, err)
			// The frame before the win screen depends on the autopilot's tuning.
			replay := strings.Replace(string(recording), "frame round-1\n", "", 1)
			golden := filepath.Join(repositoryRoot, "testdata/game", edition+"-won.frames")
			accept := "--update=" + strconv.FormatBool(*update)
			runOledsnake(t, replay, "check", "-", "--as", "replay", "--golden", golden, accept)
		})
	}
}
