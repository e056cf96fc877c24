package triage

import "mlir-reduce-diff/reduce/internal/campaign"

func findInputs(paths []string, dir string) ([]campaign.Input, error) {
	return campaign.Search{
		Output: dir, Reserved: []string{summaryFile, pageFile},
		What: "findings", Endings: []string{".mlir", ".mlirbc", ".md", ".txt"}, Markers: []string{markerFile},
	}.Find(paths)
}
