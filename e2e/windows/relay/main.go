//go:build e2e

// Relay stands in, under Wine, for the program that it is named after. The test runs that program on Linux.
package main

import (
	"encoding/json"
	"io"
	"log"
	"net"
	"os"
)

func main() {
	conn, err := net.Dial("tcp", "127.0.0.1:7000")
	if err != nil {
		log.Fatal(err)
	}
	dir, _ := os.Getwd()
	input, _ := io.ReadAll(os.Stdin)
	var reply struct {
		Stdout, Stderr []byte
		Code           int
	}
	if err = json.NewEncoder(conn).Encode(map[string]any{"Args": os.Args, "Env": os.Environ(), "Dir": dir, "Stdin": input}); err == nil {
		err = json.NewDecoder(conn).Decode(&reply)
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Stdout.Write(reply.Stdout)
	os.Stderr.Write(reply.Stderr)
	os.Exit(reply.Code)
}
