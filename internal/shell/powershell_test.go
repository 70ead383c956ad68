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
	`$env:CI = 1; go test .\... 2>&1 | select -Last 9; git.exe status 2>$null`:                  "tests",
	`if (!(Test-Path a)) { exit 1 } else { (cat a)[0..9] }`:                                     "",
	`[Console]::OutputEncoding=[System.Text.Encoding]::UTF8; npm.cmd test && rg x || dir`:       "tests",
	`& 'C:\Program Files\Git\cmd\git.exe' log; dir /b & type a >nul`:                            "",

	"@'\r\nx\r\n'@ | Set-Content -Encoding utf8 -Path d\\a.go": "writes d/a.go",
	"Add-Content a.go x; ls *>> b.go":                          "writes a.go b.go",
	`[IO.File]::WriteAllText('a.go', $b)`:                      "writes a.go",
	`git commit -m a.go`:                                       "commits",
	`git show other:a.go | Set-Content a.go`:                   "writes brings",
	`git show other:a.go >a.go`:                                "writes brings",
	`git show other:a.go; ls >b.go`:                            "writes b.go",

	`Remove-Item a`:                       "writes",
	`rm a`:                                "writes",
	`Copy-Item a b`:                       "writes",
	`Set-Content a, b`:                    "writes",
	`Set-Content $name`:                   "writes",
	`ls | Set-Content -Value 1`:           "writes",
	`ls | % { Remove-Item $_ }`:           "writes",
	`ls | % Delete`:                       "writes",
	`(gi a).Delete()`:                     "writes",
	`echo $f.MoveTo($g)`:                  "writes",
	`[IO.File]::WriteAllText($a, $b)`:     "writes",
	`[IO.File]::'Delete'($a)`:             "writes",
	`${C:\a.txt} = 1`:                     "writes",
	`$x = make`:                           "writes",
	`$x+=make`:                            "writes",
	`if ($x) { ls } make`:                 "writes",
	`return make`:                         "writes",
	`echo "$(make)"`:                      "writes",
	"@\"\n$(make)\n\"@":                   "writes",
	"ls # x\rmake":                        "writes",
	`& $tool`:                             "writes",
	`. .\x.ps1`:                           "writes",
	`.\test`:                              "writes",
	`iex $x`:                              "writes",
	`powershell -EncodedCommand bABzAA==`: "writes",
	`cat 'unclosed`:                       "writes",
	`ls (pwd`:                             "writes",
	"cat <<E":                             "writes",
	"cat x" + strings.Repeat(" ", maxCommand):           "writes",
	strings.Repeat("(", 100) + strings.Repeat(")", 100): "writes",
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
		if !parseAbsolute(t, ParsePowerShell, command+"\n\n;make").Writes {
			t.Error("the command after it is lost")
		}
		if c := parseAbsolute(t, ParsePowerShell, "Write-Host '"+quote.Replace(command)+"'"); len(command) < maxCommand/4 && (c.Writes || c.Read != nil) {
			t.Errorf("as a string it gives %+v", c)
		}
	})
}
