package dev.chandler.addons;

import dev.chandler.api.Delivery;

/** The IAM role of one service account, as its Identity reports it. */
record ServiceAccountRole(String serviceAccount, String arn, Delivery delivery) {}
