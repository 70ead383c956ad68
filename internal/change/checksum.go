package change

import (
	"fmt"
	"hash/crc32"
)

// Checksum stands for some of a file's text, where that must not be stored or shown.
func Checksum(text string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(text))) }
