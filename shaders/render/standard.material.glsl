// The material of every mesh that has no hooks of its own.
