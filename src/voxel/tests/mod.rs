mod naive;
mod properties;
mod usage;
