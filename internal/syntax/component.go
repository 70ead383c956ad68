package syntax

import (
	"context"
	"slices"
	"strings"
)

// component returns a language whose files are markup around scripts. The scripts are read as TypeScript, and any word of the markup is a use.
func component(name, ext string) *Language {
	l := typescript()
	l.Name, l.exts, l.index, l.parse, l.finish = name, ext, "", parseComponent, componentFinish
	l.Fronts, l.Markup = `^src/lib/`, true
	return l
}

func vue() *Language {
	l := component("Vue", ".vue")
	l.Found += `|(?:^|/)components/|(?:^|/)(?:app|error)\.vue$` // Nuxt and its like import these unasked
	return l
}

func svelte() *Language {
	l := component("Svelte", ".svelte")
	l.Pauses = append(l.Pauses, `@debug\b`)
	return l
}

func parseComponent(ctx context.Context, f *File) (*node, error) {
	const part Pattern = `(?ms)<!--.*?-->|^[ \t]*<script\b((?:"[^"]*"|'[^']*'|[^>"'])*)>(.*?)</script>`
	var comments []Span
	grammar, scripts := "typescript", []byte(f.Text)
	blank(scripts)
	for _, m := range part.regexp().FindAllStringSubmatchIndex(f.Text, -1) {
		if m[2] < 0 {
			comments = append(comments, Span{m[0], m[1]})
		} else if attributes := f.Text[m[2]:m[3]]; !strings.Contains(attributes, "json") {
			copy(scripts[m[4]:], f.Text[m[4]:m[5]])
			if Pattern(`lang=.[jt]sx`).Matches(attributes) {
				grammar = "tsx"
			}
		}
	}
	f.masked = string(scripts)
	root, err := parseScript(ctx, grammar, f)
	f.Comments = append(f.Comments, comments...)
	return root, err
}

// componentFinish notes the names that markup spells in its own way, as <my-button> for MyButton and v-focus for vFocus.
func componentFinish(f *File) {
	f.Runs, f.Splices = false, Pattern(`<template\b[^>]* src=`).Matches(f.Code)
	var dashed []string
	for _, m := range Pattern(`<[a-z][\w-]*|\w+(?:-\w+)+`).spans(f.Code, f.Whole()) {
		if !f.InString(m.Start) {
			dashed = append(dashed, strings.NewReplacer("<", "", "-", "").Replace(f.Source(m)))
		}
	}
	inMarkup := func(name string) bool {
		return slices.ContainsFunc(dashed, func(word string) bool { return strings.EqualFold(word, name) })
	}
	f.Vars = slices.DeleteFunc(f.Vars, isProp) // markup reads one by its bare name
	for i := range f.Imports {
		f.Imports[i].rootIf(inMarkup(f.Imports[i].Name))
	}
	for _, d := range f.Defs { // an export is a property or a method of the component
		d.rootIf(inMarkup(d.Name) || d.Reach == Public)
	}
}
