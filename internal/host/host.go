// Package host translates between each coding agent and the gates. It holds no policy.
package host
