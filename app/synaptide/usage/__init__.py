"""What is learned from use: events, synapses, cues and beliefs, each kept in a namespace."""
