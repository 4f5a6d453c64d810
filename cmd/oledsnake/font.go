package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"oledsnake/internal/asset"
	"oledsnake/internal/asset/export"
	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
)

type fontJob struct {
	text   string
	path   string
	format export.FontFormat
	code   export.Code
}

func newFontCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "font NAME --text STRING",
		Short: "Export the glyphs of a string for firmware",
		Long: "Export the glyphs of a string as C, Python or an Adafruit GFXfont.\n" +
			"NAME is 4x6, 6x8, 6x12, 12x12, 8x16, 12x24 or a font file. 12x12 and 8x16 have\n" +
			"Chinese and kana. Select one font of a source file as in fonts.h:small.\n" +
			"A TrueType or OpenType file requires a size in pixels, as in Roboto.ttf:20.",
		Example:           "  oledsnake font 8x16 --text 天气晴 -o glyphs.h",
		Args:              requireArgs(1, 1),
		ValidArgsFunction: cobra.FixedCompletions(oled.FontNames, cobra.ShellCompDirectiveDefault),
	}
	var job fontJob
	addForceFlag(cmd)
	addOrderFlag(cmd, &job.code)
	addChoiceFlag(cmd, "format", "Write this `FORMAT`, regardless of the extension of -o.", export.FontFormatNames, func(i int) {
		job.format = export.FontFormat(i)
	})
	cmd.Flags().StringVar(&job.text, "text", "", "Export the characters in `STRING`.")
	addOutputFlag(cmd, &job.path)

	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		switch {
		case job.text == "":
			return errors.New("specify the characters to export with --text STRING")
		case job.format == export.GFXFont && cmd.Flags().Changed("order"):
			return errors.New("a GFXfont has a fixed byte order; remove --order")
		case !cmd.Flags().Changed("format"):
			if job.format, err = findFontFormat(job.path); err != nil {
				return err
			}
		}
		return job.exportFont(args[0])
	}
	return cmd
}

func findFontFormat(path string) (export.FontFormat, error) {
	format, _ := export.FindFormat(path)
	extension := filepath.Ext(path)
	switch {
	case format == export.Python:
		return export.FontInPython, nil
	case asset.IsSource(path), extension == ".inc", extension == "":
		return export.FontInC, nil
	}
	return 0, fmt.Errorf("the extension of %s is not a font format; use .h, .c or .py, or set --format to one of %s",
		path, strings.Join(export.FontFormatNames, ", "))
}

func (j *fontJob) exportFont(name string) error {
	path := asset.FontPath(name)
	if !asset.IsBuiltinFont(name) {
		fileGuard.AddInput(path)
	}
	font, err := asset.OpenFont(name)
	if err != nil {
		return diag.Pos{File: path}.Wrap(err)
	}
	j.code.Name = getFileStem(path) + strings.TrimPrefix(name, path) // the size suffix lets two sizes be linked together
	j.code.Extern = isTranslationUnit(j.path)
	code, err := j.code.EncodeFont(font, script.Normalize(j.text), j.format)
	if err != nil {
		return err
	}
	return writeCode(j.path, code)
}
