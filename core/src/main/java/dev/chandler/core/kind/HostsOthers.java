package dev.chandler.core.kind;

/** A kind whose resource holds the data of other namespaces, if its sharing lets them write. */
public interface HostsOthers {}
