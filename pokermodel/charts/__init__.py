"""pokermodel.charts"""
