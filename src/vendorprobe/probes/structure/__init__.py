"""The probe that matches syntax trees."""
