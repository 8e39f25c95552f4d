"""pokermodel.population"""
