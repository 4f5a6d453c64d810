package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"oledsnake/internal/diag"
	"oledsnake/internal/oled"
	"oledsnake/internal/script"
)

// addChoiceFlag adds a flag that accepts one of values, with shell completion. It appends the list of values to
// usage.
func addChoiceFlag(cmd *cobra.Command, name, usage string, values []string, set func(index int)) {
	cmd.Flags().Func(name, usage+" Choose "+diag.JoinAlternatives(values)+".", func(word string) error {
		i, err := script.ParseChoice(name, word, values)
		set(i)
		return err
	})
	registerChoices(cmd, name, values)
}

// registerChoices makes the shell complete the flag's value from values.
func registerChoices(cmd *cobra.Command, flagName string, values []string) {
	_ = cmd.RegisterFlagCompletionFunc(flagName, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// addCountFlag adds an integer flag with a range of 1 to maxValue, and a default of 1.
func addCountFlag(cmd *cobra.Command, name, usage string, n *int, maxValue int64) {
	*n = 1
	cmd.Flags().Func(name, usage+" The default is 1.", func(word string) error {
		value, err := script.ParseInt(name, word, 1, maxValue)
		*n = int(value)
		return err
	})
}

func addForceFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&fileGuard.Force, "force", false, "Overwrite the output file regardless of its content, unless it is an input.")
}

// addOutputFlag adds -o, whose default is standard output.
func addOutputFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "Write to this `FILE`. The default, -, is standard output.")
	*path = stdout // set afterwards, so that pflag does not append it to the usage
}

func addThemeFlag(cmd *cobra.Command, theme *oled.Theme) {
	addChoiceFlag(cmd, "theme", "Draw the panel in the colour theme `NAME`.", oled.ThemeNames, func(i int) {
		*theme = oled.White + oled.Theme(i)
	})
}

// unlimitedArgs is the maxCount of a command that accepts any number of arguments.
const unlimitedArgs = -1

// requireArgs returns a validator that accepts minCount to maxCount arguments.
func requireArgs(minCount, maxCount int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < minCount || maxCount != unlimitedArgs && len(args) > maxCount {
			return newUsageError(cmd)
		}
		return nil
	}
}

func newUsageError(cmd *cobra.Command) error { return fmt.Errorf("usage: %s", cmd.UseLine()) }
