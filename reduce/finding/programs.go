package finding

// Programs returns the programs that flags are tried on: the parts of a lit test, each after
// as many empty lines as keep its line numbers, or else the whole. It is an error if the text is not MLIR.
func Programs(name, text string) ([]string, error) {
	text = withPlainSpaces(text)
	if parts := partsOf(Request{Program: text}); parts != nil && parts[0] != text {
		return parts, nil
	}
	return []string{text}, checkInput(name, text)
}
