package ledger

import (
	"cmp"
	"unsafe"

	"golang.org/x/sys/windows"
)

// changedAt is when a file's text or name last changed. Its modification time would not do, since a copy keeps the
// original's, but FAT has no other.
func changedAt(path string) (at int64, there bool) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, false
	}
	file, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE,
		nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return 0, false
	}
	defer func() { _ = windows.CloseHandle(file) }()
	var info struct { // FILE_BASIC_INFO
		_, _, written, changed windows.Filetime
		_                      uint64
	}
	err = windows.GetFileInformationByHandleEx(file, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	last := cmp.Or(info.changed, info.written)
	return last.Nanoseconds(), err == nil
}
