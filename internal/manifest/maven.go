package manifest

import (
	"cmp"
	"strings"
)

type pomDependency struct {
	Group    string `xml:"groupId"`
	Artifact string `xml:"artifactId"`
	Scope    string `xml:"scope"`
	Optional string `xml:"optional"`
}

// parsePom leaves out dependencyManagement, which only pins versions, and the plugins' dependencies.
func parsePom(m *Manifest, text []byte) error {
	var pom struct {
		Group       string                   `xml:"groupId"`
		ParentGroup string                   `xml:"parent>groupId"`
		Artifact    string                   `xml:"artifactId"`
		Always      []located[pomDependency] `xml:"dependencies>dependency"`
		InProfiles  []located[pomDependency] `xml:"profiles>profile>dependencies>dependency"`
	}
	err := parseXML(text, &pom)
	own := strings.TrimSpace(cmp.Or(pom.Group, pom.ParentGroup))
	m.Name = own + ":" + strings.TrimSpace(pom.Artifact)
	for i, at := range append(pom.Always, pom.InProfiles...) {
		group, role := strings.TrimSpace(at.value.Group), Runtime
		switch scope := strings.ToLower(strings.TrimSpace(at.value.Scope)); {
		case group == own || group == "${project.groupId}":
			group, role = own, Indirect
		case scope == "test" || scope == "provided":
			role = Dev
		case i >= len(pom.Always) || strings.EqualFold(strings.TrimSpace(at.value.Optional), "true"):
			role = Optional
		}
		m.declare(group+":"+strings.TrimSpace(at.value.Artifact), at.line, role)
	}
	return err
}
