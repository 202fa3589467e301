"""What every layer uses: errors, ids, checks, the policy and plain records."""
