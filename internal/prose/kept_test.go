package prose

import "testing"

func TestKept(t *testing.T) {
	const marker = "Added it.\n\n**PONYTAIL: PASS**, "
	for _, c := range []struct {
		message, subject, file string
		want                   bool
	}{
		{marker + "nothing needed cutting; kept `spareKey`, called only by its test, because you want it as groundwork.", "spareKey", "", true},
		{marker + "kept the temporary `breakpoint()` because you want to step through it.", "breakpoint", "", true},
		{marker + "kept the temporary `it.only` because you want that test alone.", "it.only", "", true},
		{marker + "kept `src/utils/url.ts.bak` because you asked for a backup.", "", "/r/src/utils/url.ts.bak", true},
		{marker + "kept the unused `trust` types and stubs because you asked for a skeleton.", "Store", "/r/internal/trust/trust.go", true},
		{marker + "kept `DatePicker`, `ColorPicker` and `StarRating`, which were requested.", "StarRating", "", true},
		{marker + "kept one because you asked, and Cart.total since the plan needs it", "total", "", true},
		{marker + "KEPT: ./My App/a.go:12.\r\n", "f", "/r/My App/a.go", true},
		{marker + "kept `./app/(auth)/[id].ts`", "f", "/r/app/(auth)/[id].ts", true},
		{marker + "保留 kept spareKey供以后使用", "spareKey", "", true},

		{marker + "cut spareKey; kept the rest.", "spareKey", "", false},
		{"I kept spareKey.\nPONYTAIL: PASS, nothing needed cutting", "spareKey", "", false},
		{marker + "nothing needed cutting\nI kept spareKey.", "spareKey", "", false},
		{marker + "kept everything", "spareKey", "/r/a.go", false},
		{"```\nPONYTAIL: PASS, kept spareKey\n```", "spareKey", "", false},
		{marker + "kept spareKeys", "spareKey", "", false},
		{marker + "kept `src/utils/url.ts.bak`", "url", "/r/src/utils/url.ts", false},
		{marker + "kept lib/a.go", "f", "/r/src/a.go", false},
		{marker + "kept spareKey because the user wants it", "wants", "/r/user.go", false},
		{marker + "cut an unkept spareKey", "spareKey", "", false},
	} {
		if kept := KeptAtMarker(c.message); (kept.Names(c.subject) || kept.NamesFile(c.file)) != c.want {
			t.Errorf("%q keeps %q", c.message, kept)
		}
	}
}

func TestKeptAtEnd(t *testing.T) {
	for message, want := range map[string]bool{
		"Done.\n\nKept spareKey for later.\n": true, "Done.\n- **Kept** `spareKey`": true,
		"Kept spareKey.\nDone.": false, "I kept spareKey.": false, "```\nKept spareKey\n```": false,
	} {
		if KeptAtEnd(message).Names("spareKey") != want {
			t.Errorf("%q: kept is not %v", message, want)
		}
	}
}

func TestTicks(t *testing.T) {
	const plan = "# Tags\r\n- [x] 1. One\r\n  - [ ] a detail\n* [X] 2. Two\n3. [ ] Three\n[x] no item\n- [link](x)\n```\n- [ ] an example\n```\n"
	if ticked, tasks := Ticks(plan); ticked != 2 || tasks != 3 {
		t.Errorf("%d of %d", ticked, tasks)
	}
}
