package arduino

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"oledsnake/internal/lazyregexp"
)

// compiler runs the host's C++ compiler, and caches its outputs.
type compiler struct {
	command []string
	// version is the output of --version, which is part of every cache key.
	version string
	// optionalFlags has the flags for every file that only recent compilers accept.
	optionalFlags []string
	cache         *cache
	// startTime is when the build began. An output is not reused if one of its inputs has changed since.
	startTime time.Time
}

// processSlots limits the compiler processes of all builds to one for each core.
var processSlots = make(chan struct{}, runtime.NumCPU())

// findCompilerCommand returns $CXX, or else g++ or clang++.
func findCompilerCommand() ([]string, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("sketches can be built only on Linux and macOS; on Windows, use WSL")
	}
	if command := splitShellWords(os.Getenv("CXX")); len(command) > 0 {
		if _, err := exec.LookPath(command[0]); err != nil {
			return nil, fmt.Errorf("CXX is %q, which is not an executable; set it to a C++ compiler, or unset it", command[0])
		}
		return command, nil
	}
	for _, name := range []string{"g++", "clang++"} {
		if _, err := exec.LookPath(name); err == nil {
			return []string{name}, nil
		}
	}
	return nil, errors.New("there is no g++ or clang++ on PATH; install one with apt install g++, " +
		"dnf install gcc-c++ or xcode-select --install, or set CXX")
}

func newCompiler(ctx context.Context) (*compiler, error) {
	command, err := findCompilerCommand()
	if err != nil {
		return nil, err
	}
	c := &compiler{command: command, startTime: time.Now()}
	if c.cache, err = openCache(); err != nil {
		return nil, err
	}
	c.optionalFlags = c.probeZeroingFlags(ctx)
	c.version, err = c.runCommand(ctx, "--version")
	return c, err
}

// probeZeroingFlags returns the flags that zero uninitialized locals, or nil for g++ before 12. Such a local would
// otherwise contain addresses and signal frames, which differ between runs.
func (c *compiler) probeZeroingFlags(ctx context.Context) []string {
	const zeroLocals = "-ftrivial-auto-var-init=zero"
	const enableBeforeClang16 = "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang"
	for _, flags := range [][]string{{zeroLocals}, {zeroLocals, enableBeforeClang16}} {
		if _, err := c.runCommand(ctx, slices.Concat(flags, []string{"-E", "-x", "c", os.DevNull})...); err == nil {
			return flags
		}
	}
	return nil
}

func (c *compiler) isClang() bool { return strings.Contains(c.version, "clang") }

// toolError is a failure of the compiler or the linker.
type toolError struct{ output string }

func (e toolError) Error() string { return e.output }

func (c *compiler) runCommand(ctx context.Context, args ...string) (string, error) {
	select {
	case processSlots <- struct{}{}:
		defer func() { <-processSlots }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	cmd := exec.CommandContext(ctx, c.command[0], slices.Concat(c.command[1:], args)...)
	// English messages can be parsed.
	cmd.Env = append(cmd.Environ(), "LC_ALL=C")
	cmd.WaitDelay = 10 * time.Millisecond // a killed driver's subprocess keeps the output pipe open
	output, err := cmd.CombinedOutput()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return string(output), nil
	case len(output) == 0:
		return "", fmt.Errorf("%s failed: %w", c.command[0], err)
	default:
		return "", toolError{string(output)}
	}
}

// compilation is one run of the compiler.
type compilation struct {
	source     string
	flags      []string
	outputName string
	// headers has the files that the source's includes resolve to, so that a new header that hides another is noticed.
	headers []string
}

// artifact is the output of a compilation.
type artifact struct {
	path string
	// inputs has every file that the compiler read.
	inputs []string
}

// compile returns the output of job. The cache has a manifest with the inputs of the job's latest run, and an
// entry for each content of those inputs.
func (c *compiler) compile(ctx context.Context, job compilation) (artifact, error) {
	jobKey := hashValues(c.command, c.version, job.source, job.flags, job.headers)
	manifest, _ := c.cache.findEntry(jobKey + ".inputs")
	defer lockFile(ctx, manifest).Close()
	text, _ := os.ReadFile(manifest)
	inputs := strings.Split(string(text), "\x00")
	if directory, exists := c.cache.findEntry(hashValues(jobKey, c.cache.hashFiles(inputs))); exists {
		return artifact{filepath.Join(directory, job.outputName), inputs}, nil
	}

	directory, err := c.cache.createEntry(func(directory string) (string, error) {
		ruleFile := filepath.Join(directory, "inputs.d")
		output := filepath.Join(directory, job.outputName)
		if _, err := c.runCommand(ctx, slices.Concat(job.flags, []string{"-MD", "-MT", "out", "-MF", ruleFile, "-c", job.source, "-o", output})...); err != nil {
			return "", err
		}
		rule, err := os.ReadFile(ruleFile)
		inputs = parseMakeRule(string(rule))
		key := hashValues(jobKey, c.cache.hashFiles(inputs))
		if slices.ContainsFunc(inputs, c.hasChangedDuringBuild) {
			key = rand.Text()
		}
		return key, errors.Join(err, os.Remove(ruleFile))
	})
	if err != nil {
		return artifact{}, err
	}
	// A torn manifest is harmless: its list of inputs is the key of no entry.
	return artifact{filepath.Join(directory, job.outputName), inputs}, os.WriteFile(manifest, []byte(strings.Join(inputs, "\x00")), 0o600)
}

// lockFile waits while a concurrent build runs the same job, so that its output is reused. The lock only saves work,
// so a failure to acquire it is ignored.
func lockFile(ctx context.Context, path string) *flock.Flock {
	const timeout, retryInterval = 30 * time.Second, 25 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	lock := flock.New(path)
	_, _ = lock.TryLockContext(ctx, retryInterval)
	return lock
}

func (c *compiler) hasChangedDuringBuild(path string) bool {
	const clockResolution = 10 * time.Millisecond // file times come from a coarse clock
	info, err := os.Stat(path)
	if err != nil || strings.HasPrefix(path, c.cache.directory) {
		return err != nil
	}
	return info.ModTime().After(c.startTime.Add(-clockResolution)) && !info.ModTime().After(time.Now())
}

var (
	makeWordPattern = lazyregexp.New(`(?:\\[ #]|\S)+`)
	makeUnescaper   = strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
)

// parseMakeRule returns the prerequisites of the rule that -MD writes.
func parseMakeRule(rule string) (paths []string) {
	for _, word := range makeWordPattern().FindAllString(strings.TrimPrefix(rule, "out:"), -1) {
		if word != `\` {
			paths = append(paths, makeUnescaper.Replace(word))
		}
	}
	return paths
}

// link returns the path of an executable. verify checks a new one before it is cached.
func (c *compiler) link(ctx context.Context, objects []string, verify func(executable string) error) (string, error) {
	const name = "sketch"
	// Without PIE, addresses fit the uint32_t in which code for 32-bit chips stores them.
	flags := []string{"-no-pie", "-Wl,--gc-sections"}
	if runtime.GOOS == "darwin" {
		flags = []string{"-Wl,-dead_strip"}
	} else if _, err := exec.LookPath("ld.gold"); err == nil {
		flags = append(flags, "-fuse-ld=gold") // several times faster than the default linker
	}
	key := hashValues(c.command, c.version, flags, objects)
	directory, exists := c.cache.findEntry(key)
	if exists {
		return filepath.Join(directory, name), nil
	}
	directory, err := c.cache.createEntry(func(directory string) (string, error) {
		executable := filepath.Join(directory, name)
		if _, err := c.runCommand(ctx, slices.Concat(flags, objects, []string{"-o", executable})...); err != nil {
			return "", err
		}
		return key, verify(executable)
	})
	return filepath.Join(directory, name), err
}
