package manifest

import (
	"path"
	"slices"
	"strings"
)

func parseCsproj(m *Manifest, text []byte) error {
	type reference struct {
		Include        string `xml:"Include,attr"`
		PrivateAttr    string `xml:"PrivateAssets,attr"`
		PrivateElement string `xml:"PrivateAssets"`
	}
	var project struct {
		Always []located[reference] `xml:"ItemGroup>PackageReference"`
		When   []located[reference] `xml:"Choose>When>ItemGroup>PackageReference"`
		Else   []located[reference] `xml:"Choose>Otherwise>ItemGroup>PackageReference"`
	}
	err := parseXML(text, &project)
	m.Name = strings.TrimSuffix(path.Base(m.Path), path.Ext(m.Path))
	for _, at := range slices.Concat(project.Always, project.When, project.Else) {
		role := Runtime
		if strings.Contains(strings.ToLower(m.Name), "tests") || strings.EqualFold(strings.TrimSpace(at.value.PrivateAttr+at.value.PrivateElement), "all") {
			role = Dev
		}
		for name := range strings.SplitSeq(at.value.Include, ";") {
			m.declare(strings.TrimSpace(name), at.line, role)
		}
	}
	return err
}
