package dev.chandler.tofu;

/** Code for OpenTofu to evaluate. Never make one from a user's text. */
public record Expression(String code) {}
