package cli

import (
	"crypto/sha256"
	"fmt"
	"net/url"

	"github.com/stile/stile/internal/review/checks"
)

// sarifHelp follows a check's description in its rule.
const sarifHelp = `To keep the code, put a "ponytail: <reason>" comment on or above it, or add a [[review.dismiss]] entry to .stile.toml.`

// sarif is a review in SARIF 2.1.0. What was skipped is a notification.
// So is a waived finding, since GitHub opens an alert even for a suppressed result.
func sarif(r reviewResult) any {
	type object = map[string]any
	rules, results, notices := []object{}, []object{}, []object{}
	for _, c := range checks.All() {
		description := fmt.Sprintf("The %s check reports %s.", c.Name, c.Doc)
		rules = append(rules, object{
			"id": c.Name, "shortDescription": object{"text": c.Doc},
			"fullDescription": object{"text": description}, "help": object{"text": description + " " + sarifHelp},
		})
	}
	seen := map[string]int{}
	for _, f := range r.Findings {
		// GitHub reads no other fingerprint, and takes results that share one for a single alert.
		seen[f.Key()]++
		fingerprint := fmt.Sprintf("%.16x:%d", sha256.Sum256([]byte(f.Key())), seen[f.Key()])
		result := object{
			"ruleId": f.Check, "level": "warning", "message": object{"text": f.Message},
			"partialFingerprints": object{"primaryLocationLineHash": fingerprint},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": (&url.URL{Path: f.Path}).String(), "uriBaseId": "%SRCROOT%"},
				"region":           object{"startLine": f.Line},
			}}},
		}
		if f.Blocking {
			result["level"] = "error"
		}
		results = append(results, result)
	}
	for _, f := range r.Waived {
		notices = append(notices, object{"level": "note", "message": object{"text": "waived: " + f.String()}})
	}
	for _, s := range r.Skipped {
		notices = append(notices, object{"level": "warning", "message": object{"text": "skipped " + s}})
	}
	for _, code := range r.Unread {
		notices = append(notices, object{"level": "warning", "message": object{"text": "not read: " + code}})
	}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "stile", "version": buildVersion(), "rules": rules}},
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notices}},
			"results":     results,
		}},
	}
}
