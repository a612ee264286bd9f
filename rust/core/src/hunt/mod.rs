//! What a hunter believes, and the director that paces it.
