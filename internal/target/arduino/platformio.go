package arduino

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"oledsnake/internal/diag"
	"oledsnake/internal/lazyregexp"
)

const (
	platformIOFile = "platformio.ini"
	// scriptHint ends the diagnostic about a script or a command that the build does not run.
	scriptHint = "add any macro that it defines to build_flags"
)

// environment is an [env:NAME] section of a platformio.ini.
type environment struct {
	file *iniFile
	name string
}

func (e environment) findOption(name string) iniValue { return e.file.findValue("env:"+e.name, name) }

// findBoard returns the board of the environment's platform, or "" if it is not supported.
func (e environment) findBoard() string {
	switch platform := e.findOption("platform").text; {
	case strings.Contains(platform, "espressif32"):
		return ESP32
	case strings.Contains(platform, "espressif8266"):
		return ESP8266
	case strings.Contains(platform, "raspberrypi"):
		return Pico
	default:
		return ""
	}
}

// selectEnvironment returns the first default environment, or else the first other one, that is for board.
// If there is none, or board is "", any supported board qualifies.
func (f *iniFile) selectEnvironment(board string) (environment, error) {
	var environments []environment
	defaults := f.findValue("platformio", "default_envs")
	for _, name := range splitList(defaults.text) {
		if !slices.Contains(f.sectionNames, "env:"+name) {
			return environment{}, defaults.pos.Errorf("default_envs names %s, which has no [env:NAME] section", diag.Quote(name))
		}
		environments = append(environments, environment{f, name})
	}
	for _, section := range f.sectionNames {
		if name, ok := strings.CutPrefix(section, "env:"); ok {
			environments = append(environments, environment{f, name})
		}
	}
	if len(environments) == 0 {
		return environment{}, diag.Pos{File: shortenPath(f.paths[0])}.Errorf("there is no [env:NAME] section")
	}
	index := slices.IndexFunc(environments, func(e environment) bool { return board != "" && e.findBoard() == board })
	if index < 0 {
		index = slices.IndexFunc(environments, func(e environment) bool { return e.findBoard() != "" })
	}
	return environments[max(index, 0)], f.err
}

func (p *Project) loadPlatformIO() error {
	p.isPlatformIO = true
	file := newINIFile()
	if err := file.readFile(p.directory, filepath.Join(p.directory, platformIOFile)); err != nil {
		return err
	}
	p.configurations = file.paths
	e, err := file.selectEnvironment(p.Board)
	if err != nil {
		return err
	}
	p.Board = cmp.Or(p.Board, e.findBoard())
	if platform := e.findOption("platform"); p.Board == "" {
		return cmp.Or(platform.pos, diag.Pos{File: shortenPath(file.paths[0])}).Errorf(
			"platform %s is not espressif32, espressif8266 or raspberrypi; "+
				"for an AVR or STM32, build the project and run .pio/build/%s/firmware.elf", diag.Quote(platform.text), diag.Sanitize(e.name))
	}
	if framework := e.findOption("framework"); framework.text != "" && !strings.Contains(framework.text, "arduino") {
		return framework.pos.Errorf("framework %s is not supported; only arduino can be built for the host", diag.Quote(framework.text))
	}
	e.defineVariables()
	p.applyLibraryOptions(e)
	p.applyFlagOptions(e)
	err = p.applySourceOptions(e)
	return cmp.Or(file.err, err)
}

// platformNames has PlatformIO's name for the platform of each board.
var platformNames = map[string]string{ESP32: "espressif32", ESP8266: "espressif8266", Pico: "raspberrypi"}

// defineVariables sets the variables of PlatformIO's build system that depend on the environment.
func (e environment) defineVariables() {
	variables := e.file.variables
	variables["PIOENV"] = e.name
	variables["PIOPLATFORM"] = platformNames[e.findBoard()]
	variables["PIOFRAMEWORK"] = "arduino"
	variables["BOARD"] = e.findOption("board").text
	for name := range defaultDirectories {
		variables["PROJECT_"+strings.ToUpper(name)] = e.file.findValue("platformio", name).text
	}
}

// findDirectory returns the path that an option of [platformio] names.
func (p *Project) findDirectory(e environment, name string) string {
	return resolvePath(p.directory, e.file.findValue("platformio", name).text)
}

// applyLibraryOptions sets the library directories, in the order of PlatformIO's Library Dependency Finder.
func (p *Project) applyLibraryOptions(e environment) {
	for _, directory := range splitList(e.findOption("lib_extra_dirs").text) {
		p.libraryDirectories = append(p.libraryDirectories, resolvePath(p.directory, directory))
	}
	p.libraryDirectories = append(p.libraryDirectories, p.findDirectory(e, "lib_dir"))
	for _, dependency := range splitList(e.findOption("lib_deps").text) {
		if _, directory, isLink := strings.Cut(dependency, "symlink://"); isLink {
			p.libraryDirectories = append(p.libraryDirectories, resolvePath(p.directory, directory))
		}
	}
	p.libraryDirectories = append(p.libraryDirectories,
		filepath.Join(p.findDirectory(e, "libdeps_dir"), e.name), p.findDirectory(e, "globallib_dir"))
	p.ignoredLibraries = splitList(e.findOption("lib_ignore").text)
}

var (
	chipVariantPattern = lazyregexp.New(`(?:32|[-_])(c3|s2|s3)`)
	// flagCommandPattern matches a line of flags that is a shell command.
	flagCommandPattern = lazyregexp.New(`(?m)^!.*`)
)

func (p *Project) applyFlagOptions(e environment) {
	if scripts := e.findOption("extra_scripts"); scripts.text != "" {
		p.diagnostics = append(p.diagnostics, scripts.pos.Reportf(diag.SeverityInfo, "a script of extra_scripts is not run; %s", scriptHint))
	}
	parseOption := func(name string) buildFlags {
		option := e.findOption(name)
		if flagCommandPattern().MatchString(option.text) {
			p.diagnostics = append(p.diagnostics, option.pos.Reportf(diag.SeverityInfo, "the command in %s is not run; %s", name, scriptHint))
		}
		return parseFlags(p.directory, flagCommandPattern().ReplaceAllString(option.text, ""))
	}
	p.flags.macros = []string{"-DPLATFORMIO=60118"}
	if chip := chipVariantPattern().FindStringSubmatch(e.findOption("board").text); chip != nil && p.Board == ESP32 {
		p.flags.macros = append(p.flags.macros, "-DCONFIG_IDF_TARGET_ESP32"+strings.ToUpper(chip[1]))
	}
	unflags := parseOption("build_unflags")
	p.flags = p.flags.addFlags(parseOption("build_flags")).removeMacros(unflags)
	p.sourceFlags = parseOption("build_src_flags").removeMacros(unflags)
}

func (p *Project) applySourceOptions(e environment) error {
	sourceDirectory, headerDirectory := p.findDirectory(e, "src_dir"), p.findDirectory(e, "include_dir")
	p.dataDirectory = p.findDirectory(e, "data_dir")
	p.includeDirectories = slices.Concat([]string{headerDirectory, sourceDirectory}, p.flags.includeDirectories, p.sourceFlags.includeDirectories)

	filter := parseSourceFilter(cmp.Or(e.findOption("build_src_filter").text, "+<*>"))
	files, err := filter.listCandidates(sourceDirectory)
	if err != nil {
		return err
	}
	libraryDirectory := p.findDirectory(e, "lib_dir") // within the sources if src_dir is "."
	files = slices.DeleteFunc(files, func(path string) bool {
		isExcluded := (isSource(path) || IsTab(path)) && !filter.includesFile(sourceDirectory, path)
		return isExcluded || isWithin(path, libraryDirectory) || IsTab(path) && filepath.Dir(path) != sourceDirectory
	})
	headers, err := listFiles(headerDirectory, true)
	p.addFiles(slices.Concat(files, slices.DeleteFunc(headers, func(path string) bool { return !isHeader(path) })))
	if index := slices.IndexFunc(p.tabs, definesSetup); index > 0 {
		p.tabs = slices.Concat(p.tabs[index:index+1], p.tabs[:index], p.tabs[index+1:])
	}
	return err
}
