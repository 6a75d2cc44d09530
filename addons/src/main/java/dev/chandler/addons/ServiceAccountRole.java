package dev.chandler.addons;

import dev.chandler.api.Delivery;

/** The role of one service account, as its Identity has it. */
record ServiceAccountRole(String serviceAccount, String arn, Delivery delivery) {}
