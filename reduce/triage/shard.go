package triage

import "mlir-reduce-diff/reduce/internal/campaign"

// Shard is one of several parts of a campaign. The zero value is the whole.
type Shard campaign.Shard

// UnmarshalText reads K/N, where K counts from 1.
func (s *Shard) UnmarshalText(text []byte) error { return (*campaign.Shard)(s).UnmarshalText(text) }

// Whole reports whether the shard is the zero value.
func (s Shard) Whole() bool { return campaign.Shard(s).Whole() }
