package manifest

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// browserKeys and browserPackages show that the code also runs somewhere other
// than Node, so that engines.node does not describe its platform.
var (
	browserKeys     = []string{"browser", "browserslist", "react-native", "unpkg", "jsdelivr"}
	browserPackages = []string{
		"@angular/core", "@capacitor/core", "@cloudflare/workers-types", "@ionic/core", "@nativescript/core", "@tauri-apps/api", "astro", "expo",
		"lit", "next", "nuxt", "parcel", "preact", "react-dom", "react-native", "solid-js", "svelte", "vite", "vue", "webpack", "wrangler",
	}
)

var publishingKeys = []string{"module", "exports", "types", "typings", "browser", "files", "publishConfig", "peerDependencies", "scripts/prepublishOnly"}

func parsePackageJSON(m *Manifest, text []byte) error {
	root, err := parseJSON(text)
	if err != nil {
		return err
	}
	lineAt := lineFinder(text)
	declare := func(section hujson.Value, role Role) {
		for name, member := range members(section) {
			d := nodeDependency(name, jsonString(member.Value), role)
			d.Line = lineAt(member.Name.StartOffset)
			m.Dependencies = append(m.Dependencies, d)
		}
	}
	browser, commands := false, map[string]bool{}
	// npm init writes main for everybody. With a start script and nothing else that is for publishing, it is an application's.
	started := root.Find("/scripts/start") != nil && !slices.ContainsFunc(publishingKeys, func(key string) bool { return root.Find("/"+key) != nil })
	for key, member := range members(root) {
		if slices.Contains([]string{"main", "module", "exports", "types", "typings", "browser", "source", "bin"}, key) {
			m.Library = m.Library || key != "bin"
			for v := range member.Value.All() {
				if entry := jsonString(*v); strings.ContainsAny(entry, "./") || key == "main" {
					m.Entries = append(m.Entries, path.Clean(entry))
				}
			}
		}
		switch key {
		case "private":
			m.Private = string(bytes.TrimSpace(member.Value.Pack())) == "true"
		case "name":
			m.Name = jsonString(member.Value)
		case "engines":
			if node := member.Value.Find("/node"); node != nil {
				m.Platform = oldest(jsonString(*node))
			}
		case "dependencies":
			declare(member.Value, Runtime)
		case "optionalDependencies":
			declare(member.Value, Optional)
		case "devDependencies":
			declare(member.Value, Dev)
		case "peerDependencies":
			declare(member.Value, Indirect)
		case "description", "keywords", "overrides", "resolutions", "pnpm", "workspaces", "catalog", "catalogs":
			// These name packages without using them.
		default:
			browser = browser || slices.Contains(browserKeys, key)
			for word := range strings.FieldsFuncSeq(string(member.Value.Pack()), func(r rune) bool { return r == ':' || !validName(string(r)) }) {
				commands[word] = true
			}
		}
	}
	for i := range m.Dependencies {
		d := &m.Dependencies[i]
		d.Command = commands[d.Alias] || commands[d.Alias+"/config"] || commands[d.Alias+"/register"]
		browser = browser || slices.Contains(browserPackages, d.Name)
	}
	if started {
		m.Private, m.Library = true, false
	}
	if browser {
		m.Platform = ""
	}
	return nil
}

func nodeDependency(key, spec string, role Role) Dependency {
	d := Dependency{Name: key, Alias: key, Role: role}
	switch protocol, target, _ := strings.Cut(spec, ":"); protocol {
	case "workspace", "file", "link", "portal":
		d.Role = Indirect
	case "npm":
		d.Name = target
		if at := strings.LastIndexByte(target, '@'); at > 0 {
			d.Name = target[:at]
		}
	}
	// A key such as "//" is a comment by convention.
	if strings.HasPrefix(key, "/") {
		d.Name = ""
	}
	return d
}
