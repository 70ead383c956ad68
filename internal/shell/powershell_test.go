package shell

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

var powerShellFiles = map[string]string{
	`Get-Content .omo\plans\p.md -Raw`:                    "read .omo/plans/p.md",
	`GC -LiteralPath 'it''s a.md', "b c"; type -Path:d\e`: "read it's a.md, read b c, read d/e",
	"cat a` b, ‘c d’ `\n e":                               "read a b, read c d, read e",
	`cat ~\x $HOME\y "$env:USERPROFILE/z" "$PWD\w"`:       "read /home/x, read /home/y, read /home/z, read w",
	`Set-Location ..; (Get-Content x).Count`:              "read ../x",
	`cd .. -ErrorAction Stop; cat x; cd /d ~; cat y`:      "read ../x, read /home/y",
	`$text = Get-Content a; "$(cat b)"; if (1) { cat c }`: "read a, read b, read c",
	`foreach ($line in cat a) { $line }`:                  "read a",
	`sls -Path a -Quiet; 'x' | Out-File b; rg.exe -n c`:   "handled a, handled b, handled c",
	`pwsh -c "cd ..; cat 'a'"; cat b`:                     "read ../a, read b",
	"'cat x'; echo cat y # cat z\n<# \ncat z #>":          "",
	`cat $dir\x $PWD.Path; popd; cat y`:                   "",
	`Test-Path x; ls x; Remove-Item x`:                    "",
	"apply_patch @'\n" + patch + "'@":                     "patched a b.md, patched c, patched d",
}

func TestPowerShellFiles(t *testing.T) { testFiles(t, ParsePowerShell, powerShellFiles) }

var powerShellEffects = map[string]string{
	`Get-ChildItem -Recurse *.go | Where-Object { $_.Length -gt 1kb } | Select-Object -First 5`: "",
	"ls |\n  % { $_.Name.ToLower() } | sort | ft -AutoSize":                                     "",
	`$env:CI = 1; go test .\... 2>&1 | select -Last 9; git.exe status 2>$null`:                  "",
	`if (!(Test-Path a)) { exit 1 } else { (cat a)[0..9] }`:                                     "",
	`[Console]::OutputEncoding=[System.Text.Encoding]::UTF8; npm.cmd test && rg x || dir`:       "",
	`& 'C:\Program Files\Git\cmd\git.exe' log; dir /b & type a >nul`:                            "",

	"@'\r\nx\r\n\r\n$y\r\n'@ | Set-Content -Encoding utf8 -Path d\\a": "target d/a, spelled x||$y",
	"Add-Content a \"x`n`ty\"; ls *>> b":                              "target a, target b, spelled x|\ty",
	`git commit -m x`:                                                 "commits",
	`git show other:a | Set-Content a`:                                "brings, target a",
	`git show other:a >a`:                                             "brings, target a",
	`git show other:a; ls >a`:                                         "target a",

	`Remove-Item a`:                       "open",
	`rm a`:                                "open",
	`Copy-Item a b`:                       "open",
	`Set-Content a, b`:                    "open",
	`Set-Content $name`:                   "open",
	`ls | Set-Content -Value 1`:           "open",
	`ls | % { Remove-Item $_ }`:           "open",
	`ls | % Delete`:                       "open",
	`(gi a).Delete()`:                     "open",
	`echo $f.MoveTo($g)`:                  "open",
	`[IO.File]::WriteAllText($a, $b)`:     "open",
	`[IO.File]::'Delete'($a)`:             "open",
	`${C:\a.txt} = 1`:                     "open",
	`$x = make`:                           "open",
	`$x+=make`:                            "open",
	`if ($x) { ls } make`:                 "open",
	`return make`:                         "open",
	`echo "$(make)"`:                      "open",
	"@\"\n$(make)\n\"@":                   "open",
	"ls # x\rmake":                        "open",
	`& $tool`:                             "open",
	`. .\x.ps1`:                           "open",
	`.\test`:                              "open",
	`iex $x`:                              "open",
	`powershell -EncodedCommand bABzAA==`: "open",
	`cat 'unclosed`:                       "open",
	`ls (pwd`:                             "open",
	"cat <<E":                             "open",
	"cat x" + strings.Repeat(" ", maxCommand):           "open",
	strings.Repeat("(", 100) + strings.Repeat(")", 100): "open",
}

func TestPowerShellEffects(t *testing.T) { testEffects(t, ParsePowerShell, powerShellEffects) }

// FuzzPowerShell holds that paths are absolute, that a command which follows any text is not lost, and that none is found in a string.
func FuzzPowerShell(f *testing.F) {
	for _, command := range slices.Concat(slices.Collect(maps.Keys(powerShellFiles)), slices.Collect(maps.Keys(powerShellEffects))) {
		f.Add(command[:min(len(command), 500)])
	}
	quote := strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	f.Fuzz(func(t *testing.T, command string) {
		parseAbsolute(t, ParsePowerShell, command)
		if !parseAbsolute(t, ParsePowerShell, command+"\n\n;make").Open {
			t.Error("the command after it is lost")
		}
		if c := parseAbsolute(t, ParsePowerShell, "Write-Host '"+quote.Replace(command)+"'"); len(command) < maxCommand/4 && (c.Writes() || c.Read != nil) {
			t.Errorf("as a string it gives %+v", c)
		}
	})
}
